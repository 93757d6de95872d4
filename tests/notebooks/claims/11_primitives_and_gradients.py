# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
def halfway(misses):
    return 1 + ((misses < 2).mean(axis=(0, 2)) < 0.5).sum()


def reached(misses):
    return (misses[:, -1] < 2).mean(axis=1)


def rates(results):
    return np.array([result.success_rate for result in results])


centre, axes, explained = pca(tiny)
assert np.allclose([centre, *axes, explained], [(20, 30), (0.6, 0.8), (0.8, -0.6), (0.8, 0.2)])
assert np.allclose(axes @ (tiny - centre).T, [(-10, 10, 0, 0), (0, 0, -5, 5)])
for speeds, size in [([0, 0, 3, 3, 3, 3], 212), ([0, 0, 1, 2, 3, 3], 71)]:
    assert round(rms_jerk([0.1 * np.cumsum([0, *speeds])])) == size

for seed in range(5):
    _, found, explained = pca(delivery.demonstrate(delivery.random_bays(20, seed), seed))
    assert explained[0] < 0.93 < explained[:2].sum()
    assert np.abs(found[:2].reshape(4, 40)[:, :18]).max() < 0.05

sliders = np.stack(np.meshgrid(*[np.arange(-80, 81, 4)] * 2), axis=-1) @ directions[:2] + mean
assert delivery.miss(sliders, (100, 10)).min() < 2
assert delivery.miss(sliders, (100, 10), 0.04).min() > 4
assert (misses[-1] < 2).all() and stuck_misses[-1].min() > 4

far, near = ({name: m for name, (_, m) in results[start].items()} for start in results)
assert reached(far["PCA"]).mean() > 0.95
assert halfway(far["raw commands"]) > 4 * halfway(far["PCA"])
assert reached(far["two waves"]).mean() < reached(far["raw commands"]).mean()
assert all(0.65 < halfway(r["PCA"]) / halfway(r["late waves"]) < 1.5 for r in (far, near))
assert all(halfway(near[name]) < 0.6 * halfway(far[name]) for name in METHODS)

assert jerks["raw commands"].mean() > 2.5 * jerks["PCA"].mean()
assert abs(jerks["PCA"].mean() / rms_jerk(delivery.drive(demos)).mean() - 1) < 0.15
assert all((jerks[name] < jerks["PCA"]).all() for name in ("two waves", "late waves"))
timid = attempt(METHODS["raw commands"], "the mean", 1, 1, 0.0)[0]  # small strides do not cure it
assert rms_jerk(delivery.drive(timid)).mean() > 2.5 * jerks["PCA"].mean()

two, ten, raw, widened = (reached(misses).mean() for misses in gap.values())
assert two == 0 and 0 < ten < raw and abs(widened - raw) < 0.2

raw, guided, ramped = map(rates, sound.values())
assert guided.mean() > raw.mean() + 0.1 and abs((guided - ramped).mean()) < 0.08
assert np.mean([r.outcomes == "unknown state" for each in sound.values() for r in each]) < 0.02
assert abs(twin_jerks["and the ramp"] / twin_jerks["wall, range, arc"] - 0.5) < 0.1
raw, guided, _ = map(rates, faulty.values())
assert guided.mean() < raw.mean() - 0.05
