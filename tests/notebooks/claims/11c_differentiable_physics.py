# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert np.allclose([block_loss(u) for u in (4, 4.1, 3.9)], [9, 8.7025, 9.3025])
assert np.isclose(grad(block_loss)(4.0), -3) and by_autograd > 0
assert np.isclose(by_autograd, by_nudging)

# On the line, the search does not lose for want of tuning, or of smoother nudges.
best = path_loss(painted["gradient"][0])
assert best < 0.4 and all(path_loss(speeds) > 1.6 * best for speeds, _ in searches)
rng = np.random.default_rng(5)
for spread, rate in [(0.01, 0.3), (0.1, 0.1), (0.1, 0.2), (0.1, 0.6), (0.5, 0.3)]:
    assert path_loss(descend(by_search(path_loss, spread, rng), rate)[0]) > 1.6 * best
waves = np.cos(np.pi * np.arange(16)[:, None] * share) / 4
waves = np.block([[waves, waves], [-waves, waves]])


def smooth_slopes(speeds):
    along = by_search(lambda weights: path_loss(speeds + weights @ waves), 0.01, rng)
    return along(np.zeros(32)) @ waves


assert path_loss(descend(smooth_slopes, 0.3)[0]) > 1.6 * best

# Training amplifies the last digit, so another CPU ends with other gaits, as other starts would.
at_home = crawled["gradient"]
assert np.abs(crawler.distance(starts)).max() < 1 and at_home.mean() > 20
assert crawled["search"].mean() > at_home.mean() - 3
timid = climb(starts, by_search(crawler.distance, 0.001, rng))
assert crawler.distance(timid).mean() < crawled["search"].mean() - 2

assert np.abs(crawler.distance(learned, friction=0)).max() < 0.01
icy = crawler.distance(learned, friction=0.1).mean()
assert icy < 0.8 * at_home.mean()
assert crawler.distance(searched, friction=0.1).mean() < 0.8 * crawled["search"].mean()
assert crawler.distance(learned, friction=2).mean() < at_home.mean()
assert np.median(crawler.distance(learned, stiffness=0.5) / at_home) < 0.7
for_ice = climb(starts, grad(lambda gaits: crawler.distance(gaits, friction=0.1).sum()), 0.1)
assert crawler.distance(for_ice, friction=0.1).mean() > icy + 1
