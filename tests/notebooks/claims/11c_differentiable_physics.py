# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert np.allclose([block_loss(u) for u in (4, 4.1, 3.9)], [9, 8.7025, 9.3025])
assert np.isclose(grad(block_loss)(4.0), -3) and by_autograd > 0
assert np.isclose(by_autograd, by_nudging)
assert np.abs(measured - slopes.ravel()).max() < 1e-5 * np.abs(slopes).max()

# Training amplifies the last digit, so another CPU ends with other gaits, as other starts would.
at_home = crawler.distance(learned)
assert np.abs(crawler.distance(starts)).max() < 1 and at_home.mean() > 20
assert np.ptp(at_home) > 4 and np.diff(crawler.distance(history), axis=0).min() < -5

small, long = ({n: cm[:, runs == 60].mean() for n, (runs, cm) in r.items()} for r in races.values())
assert all(at["gradient"] > at["CMA-ES"] + 4 > at["guessing"] + 4 for at in (small, long))
assert long["gradient"] - long["CMA-ES"] > small["gradient"] - small["CMA-ES"] + 3
small_end, long_end = (r["CMA-ES"][1][:, -1].mean() for r in races.values())
assert small_end > small["gradient"] - 3 and long_end < long["gradient"] - 2
for spread, population in [(2, 4), (3, 4), (6, 6), (3, 10)]:  # it does not lose for want of tuning
    found, best = cma_es(crawler.distance, starts, 60, spread, population)
    assert best[:, -1].mean() < small["gradient"] - 2
    assert crawler.distance(found, friction=0.1).mean() < 0.8 * best[:, -1].mean()

assert np.abs(crawler.distance(learned, friction=0)).max() < 0.01
assert crawler.distance(learned, friction=0.1).mean() < 0.8 * at_home.mean()
assert crawler.distance(learned, friction=2).mean() < at_home.mean()
assert np.median(crawler.distance(learned, stiffness=0.5) / at_home) < 0.7

fresh, floors = crawler.random_gaits(20, seed=1), np.array([0.1, 0.8, 2.0])
each = np.repeat(floors, 20)
again = best_of(climb(np.tile(fresh, (3, 1, 1)), each), each).reshape(3, 20, 2, 11)
gaits = np.concatenate([list(trained.values()), again], axis=1)
cm = crawler.distance(gaits, friction=floors[:, None, None]).mean(axis=-1)  # [tested, trained]
assert list(cm.argmax(axis=1)) == [0, 1, 2], cm
