"""The inputs that each exercise's lesson allows, drawn without regard to the cases of `check`."""

import numpy as np


class Inputs:
    """A method for each exercise draws its arguments. Zeros, ties and extremes are common."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.n = self.length()

    def length(self):
        return int(self.random.choice([1, 2, 3, 4, 6, 15]))

    def mixed(self, ordinary, specials):
        special = self.random.random(np.shape(ordinary)) < 0.3
        return np.where(special, self.random.choice(specials, np.shape(ordinary)), ordinary)[()]

    def positive(self, *shape):
        return self.mixed(self.random.lognormal(0, 1.5, shape), [1e-8, 1, 1, 2, 3e3])

    def not_negative(self, *shape):
        return self.mixed(self.positive(*shape), [0])

    def real(self, *shape):
        return self.not_negative(*shape) * self.random.choice([-1, 1], shape)

    def chance(self, *shape):
        return self.mixed(self.random.random(shape), [1e-8, 0.5, 1 - 1e-4])

    def truth(self, *shape):
        return self.mixed(self.chance(*shape), [0, 1])

    def shares(self):
        weights = self.truth(self.n)
        weights[self.random.integers(self.n)] = 0.5
        return weights / weights.sum()

    def ends(self, *shape):
        return np.sort(self.mixed(self.random.integers(1, 101, (2, *shape)), [1, 50, 100]), axis=0)

    def interval_likelihood(self):
        low, high = self.ends().tolist()
        examples = self.random.integers(low, high + 1, self.n)
        if self.random.random() < 0.5:
            examples[self.random.integers(self.n)] = self.random.choice([low - 1, high + 1, 50])
        return low, high, examples.clip(1, 100).tolist()

    def bayes_rule(self):
        prior, likelihood = self.shares(), self.truth(self.n) * self.chance()
        return (prior, likelihood) if prior @ likelihood else self.bayes_rule()

    def membership(self):
        return self.random.choice(self.ends()), *self.ends(self.n), self.shares()

    def cosine(self):
        a, b = self.real(2, self.n)
        return (a, b) if a.any() and b.any() else self.cosine()

    def city_block(self):
        return self.real(self.length(), self.n), self.real(self.n), self.not_negative(self.n)

    def strong_log_likelihood(self):
        return self.mixed(self.chance(self.n), [1]), self.random.integers(
            self.n, size=self.length()
        ).tolist()

    def relevance(self):
        return self.chance(), self.positive()

    def mean_spike_probability(self):
        return tuple(self.not_negative(2).astype(int))

    def standardize(self):
        points = self.real(self.n + 1, self.length())
        return (points,) if np.ptp(points, axis=0).all() else self.standardize()

    def acceptance(self):
        return self.real(), self.real()

    def standard_error(self):
        return (self.real(self.n + 1) * self.positive(),)

    def on_floor(self):
        return 5 * self.not_negative(self.n), self.mixed(self.chance() ** 4, [1])

    def acceleration(self):
        return *self.real(2, self.n), self.not_negative(), self.positive(self.n)

    kick = acceleration

    def dissipation_rate(self):
        return self.acceleration()[1:]

    def critical_friction(self):
        return self.not_negative(), self.positive()

    def path_action(self):
        n = self.n + 1
        time = self.not_negative() + np.cumsum([0, *self.positive(n - 1)])
        return time, self.not_negative(n), self.real(n), self.not_negative()

    def momentum_and_rate(self):
        return self.positive(), self.positive(), self.not_negative(), self.positive()

    def implies(self):
        return tuple(self.truth(2))

    def rule_penalty(self):
        return *self.truth(3), self.not_negative()

    penalty_slopes = rule_penalty

    def precision_potential(self):
        return self.real().clip(-300, 300), self.positive(), self.positive()

    def jostle(self):
        beta, heat, dt = self.not_negative(3)
        return self.real(self.n), self.real(self.n).clip(-6, 6), beta, self.positive(), heat, dt
