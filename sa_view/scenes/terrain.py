from sa_view.kinds.landscapes.terrain import *  # noqa: F403
from sa_view.player.scales import *  # noqa: F403
