"""Parts that are written in Python, where a pickle can import them."""

import numpy as np
import numpy.typing as npt

import sidelong as sl


class UcbN(sl.Learner):
    """Optimism, with every loss that is shown."""

    def __init__(self, setting: sl.Setting, rng: np.random.Generator, width: float = 2.0) -> None:
        super().__init__(setting, rng)
        self.width, self.round = width, 0
        self.totals, self.counts = np.zeros(setting.actions), np.zeros(setting.actions)

    def act(self) -> int:
        self.round += 1
        seen = np.maximum(self.counts, 1e-12)
        return int(np.argmin(self.totals / seen - np.sqrt(self.width * np.log(self.round + 1) / seen)))

    def learn(self, feedback: sl.Feedback) -> None:
        self.totals[feedback.watched] += feedback.losses
        self.counts[feedback.watched] += feedback.settled


class Dice(sl.Learner):
    def act(self) -> int:
        return int(self.rng.random() * self.setting.actions)

    def learn(self, feedback: sl.Feedback) -> None:
        pass


class Fixed(Dice):
    def __init__(self, setting: sl.Setting, rng: np.random.Generator, move: object = 0) -> None:
        super().__init__(setting, rng)
        self.move = move

    def act(self) -> object:
        return self.move


class Coins(sl.Adversary):
    def __init__(
        self, setting: sl.Setting, rng: np.random.Generator, chances: tuple[float, ...] = (0.7, 0.2, 0.5)
    ) -> None:
        super().__init__(setting, rng)
        self.chances = np.array(chances)

    def losses(self, round: int) -> npt.ArrayLike:
        return self.rng.random(len(self.chances)) < self.chances

    def means(self, round: int) -> npt.ArrayLike:
        return self.chances
