"""nle's tasks on the snapshot engine. Rewards, endings and automatic keys remain nle's own."""

from typing import Any, ClassVar

from nle.env import tasks

from savescum.env.rules import Goal, Reward

# Release 0.1.0 pickled snapshots as of this module.
from savescum.env.time_travel import EpisodeSnapshot as EpisodeSnapshot
from savescum.env.time_travel import Observation, TimeTravel


class _Task(TimeTravel):
    # How a batch, which does not run nle's code, is to reward and end this task.
    _REWARD: ClassVar[Reward]
    _GOAL: ClassVar[Goal] = Goal.NO_GOAL

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        # nle would copy the whole last observation, though its rewards read only these.
        buffers, status, internal = self.nethack.buffers, self._blstats_index, self._internal_index
        self._before = {status: buffers[status].copy(), internal: buffers[internal].copy()}
        self._latest = ()
        try:
            return super().step(action)  # type: ignore[no-any-return]
        except BaseException:
            self._latest = None
            raise

    def _reward_fn(self, _last: object, action: int, observation: Any, end_status: Any) -> Any:
        return super()._reward_fn(self._before, action, observation, end_status)


class NetHack(_Task):
    _REWARD = Reward.PLAIN_SCORE


class NetHackScore(_Task, tasks.NetHackScore):  # type: ignore[misc]
    _REWARD = Reward.SCORE


class NetHackStaircase(_Task, tasks.NetHackStaircase):  # type: ignore[misc]
    _REWARD, _GOAL = Reward.SUCCESS, Goal.STAIRS


class NetHackStaircasePet(_Task, tasks.NetHackStaircasePet):  # type: ignore[misc]
    _REWARD, _GOAL = Reward.SUCCESS, Goal.STAIRS_WITH_PET


class NetHackOracle(_Task, tasks.NetHackOracle):  # type: ignore[misc]
    _REWARD, _GOAL = Reward.SUCCESS, Goal.ORACLE


class NetHackGold(_Task, tasks.NetHackGold):  # type: ignore[misc]
    _REWARD = Reward.GOLD


class NetHackEat(_Task, tasks.NetHackEat):  # type: ignore[misc]
    _REWARD = Reward.NUTRITION


class NetHackScout(_Task, tasks.NetHackScout):  # type: ignore[misc]
    _REWARD = Reward.SQUARES_SEEN
    _COUNTERS = (*_Task._COUNTERS, "dungeon_explored")


class NetHackChallenge(_Task, tasks.NetHackChallenge):  # type: ignore[misc]
    _REWARD = Reward.SCORE
    _COUNTERS = (*_Task._COUNTERS, "_turns", "_no_progress_count")
