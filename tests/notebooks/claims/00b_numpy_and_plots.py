# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert echoes.sum() == 420 and echoes.mean() == 70 and np.median(echoes) == 50.5
assert good.mean() == 50 and np.isclose(good.std(), np.sqrt(2))
assert log.mean(axis=0).tolist() == [20, 50, 80] and log.mean(axis=1).tolist() == [52, 48, 51, 49]
assert (readings > 50).sum() == 3 and readings[readings > 50].mean() == 91
assert corrected[0] == 51 and original.tolist() == [51, 0, 50, 52] and safe[0] == 51.5


def estimates(count, sd_cm, wild_share):
    """The means' errors and the medians', over 40 seeds."""
    generators = map(np.random.default_rng, range(40))
    values = np.array([sonar(np.full(count, 50), each, sd_cm, wild_share) for each in generators])
    return abs(values.mean(axis=1) - 50), abs(np.median(values, axis=1) - 50)


of_mean, of_median = estimates(1000, 2, 0.1)
assert of_mean.min() > 2 and of_median.max() < 0.5
of_mean, of_median = estimates(100, 2, 0.5)
assert of_mean.mean() > 20 and of_median.mean() < 3
assert estimates(100, 2, 0.8)[1].mean() > 15
for few, plenty in zip(estimates(5, 12, 0), estimates(300, 12, 0), strict=True):
    assert few.mean() > 4 * plenty.mean()
