-- A change here needs a new version, and an upgrade from the old one in database.py.
PRAGMA user_version = 1;

CREATE TABLE IF NOT EXISTS rooms (
    code TEXT PRIMARY KEY,
    lecturer TEXT NOT NULL,              -- a hash of their browser's cookie
    expires REAL NOT NULL,               -- seconds since 1970
    closed INTEGER NOT NULL DEFAULT 0,
    question INTEGER,                    -- the one that students are on
    revision INTEGER NOT NULL DEFAULT 0  -- rises whenever revealed results may have changed
);

CREATE TABLE IF NOT EXISTS questions (
    id INTEGER PRIMARY KEY,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    kind TEXT NOT NULL,                  -- poll or challenge
    content TEXT NOT NULL,               -- JSON, whole, so that it outlives its lesson's file
    revealed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS questions_by_room ON questions (room);

CREATE TABLE IF NOT EXISTS students (
    id INTEGER PRIMARY KEY,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    browser TEXT NOT NULL,               -- a hash of its cookie
    nickname TEXT NOT NULL,
    folded TEXT NOT NULL,                -- the nickname without differences of case or width
    removed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (room, folded)
);
CREATE INDEX IF NOT EXISTS students_by_browser ON students (room, browser);

CREATE TABLE IF NOT EXISTS votes (
    question INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    choice INTEGER NOT NULL,
    PRIMARY KEY (question, student)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS votes_by_student ON votes (student);

CREATE TABLE IF NOT EXISTS entries (
    question INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    t0 REAL NOT NULL,
    decay REAL NOT NULL,
    growth REAL NOT NULL,
    successes INTEGER,                   -- on the hidden seeds; NULL until it is scored
    PRIMARY KEY (question, student)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS entries_by_student ON entries (student);
