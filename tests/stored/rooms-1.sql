-- A room in version 1 of the format. Later versions must open it, so never edit this file.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE entries (
    question INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    t0 REAL NOT NULL,
    decay REAL NOT NULL,
    growth REAL NOT NULL,
    successes INTEGER,                   -- on the hidden seeds; NULL until it is scored
    PRIMARY KEY (question, student)
) WITHOUT ROWID;
INSERT INTO "entries" VALUES(2,1,10.0,0.96,1.0,629);
INSERT INTO "entries" VALUES(2,2,10.0,0.96,1.0,NULL);
CREATE TABLE questions (
    id INTEGER PRIMARY KEY,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    kind TEXT NOT NULL,                  -- poll or challenge
    content TEXT NOT NULL,               -- JSON, whole, so that it outlives its lesson's file
    revealed INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "questions" VALUES(1,'BCDFGH','poll','{"title": "A lesson", "text": "Which?", "options": ["This", "That", "Neither"], "right": [1], "reasons": ["No.", "Yes.", ""]}',1);
INSERT INTO "questions" VALUES(2,'BCDFGH','challenge','{"title": "Rastrigin", "text": "Find the deepest of about a hundred wells, in 3,000 steps. A run succeeds if its best energy is within 0.5 of the minimum.", "link": "problem=landscape&landscape=rastrigin&dim=2&t0=10&decay=0.94&length=225&growth=1.02&epochs=50&cooling=geometric&width=0.25&proposal=gaussian&one_at_a_time=0&scaling=fixed&fit_box=0&seed=1&present=0&experiment=many&methods=2&budget=3000&equal=1&runs=200&scipy=0&judge=best&measure=energy&within=0.5&a_method=annealing&a_t0=10&a_decay=0.94&a_length=225&a_growth=1.02&a_epochs=50&a_cooling=geometric&b_method=greedy&a_width=0.3&a_proposal=gaussian&a_one_at_a_time=0&a_scaling=fixed&a_fit_box=0&b_width=0.25&b_proposal=gaussian&b_one_at_a_time=0&b_scaling=fixed&b_fit_box=0&entered=budget,measure,within,a_epochs,a_width", "seed": 20260104, "runs": 1000}',0);
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    lecturer TEXT NOT NULL,              -- a hash of their browser's cookie
    expires REAL NOT NULL,               -- seconds since 1970
    closed INTEGER NOT NULL DEFAULT 0,
    question INTEGER,                    -- the one that students are on
    revision INTEGER NOT NULL DEFAULT 0  -- rises whenever revealed results may have changed
);
INSERT INTO "rooms" VALUES('BCDFGH','bc04f9f0c5270c442d2068d7257e53e5f4b700afd842d3d5c8c504fddcbf7f08',32503680000.0,0,2,5);
CREATE TABLE students (
    id INTEGER PRIMARY KEY,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    browser TEXT NOT NULL,               -- a hash of its cookie
    nickname TEXT NOT NULL,
    folded TEXT NOT NULL,                -- the nickname without differences of case or width
    removed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (room, folded)
);
INSERT INTO "students" VALUES(1,'BCDFGH','ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb','A','a',0);
INSERT INTO "students" VALUES(2,'BCDFGH','3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d','Zoë','zoë',0);
INSERT INTO "students" VALUES(3,'BCDFGH','2e7d2c03a9507ae265ecf5b5356885a53393a2029d241394997265a1a25aefc6','Rude','rude',1);
CREATE TABLE votes (
    question INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    choice INTEGER NOT NULL,
    PRIMARY KEY (question, student)
) WITHOUT ROWID;
INSERT INTO "votes" VALUES(1,1,1);
INSERT INTO "votes" VALUES(1,2,0);
CREATE INDEX questions_by_room ON questions (room);
CREATE INDEX students_by_browser ON students (room, browser);
CREATE INDEX votes_by_student ON votes (student);
CREATE INDEX entries_by_student ON entries (student);
COMMIT;
