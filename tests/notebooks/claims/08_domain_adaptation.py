# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
by_rank = match_quantiles([68, 14, 39, 103, 24], [35, 10, 85, 60, 20], [0.5, 0.75])
assert by_rank == [(39, 35), (68, 60)]
assert arrive["No map"] + 0.15 < arrive["Quantiles matched"] > 0.88


def caught(feature):
    return cross_entropy(-0.5 * feature, 0)


assert [round(caught(np.array([value])), 3) for value in (1, 1.1)] == [0.474, 0.455]
assert grad(lambda value: caught(reverse(value, 1)))(np.ones(1)).round(2) == 0.19
assert grad(caught)(np.ones(1)).round(2) == -0.19

# The features merge, and the network is nearly perfect in its own domain.
assert apart["DANN"] < apart["No discriminator"] / 2
assert accuracy(runs[0][-1], own[0], sweeps(300, seed=99)[1]) > 99

mean = {name: np.mean(scores) for name, scores in results.items()}
assert mean["source only"] < 75 and mean["oracle"] > 97
assert mean["source only"] < mean["match quantiles"] < mean["standardize"] - 5
assert mean["standardize + DANN"] > mean["standardize"] + 2
assert abs(mean["standardize + DANN"] - mean["standardize + noise"]) < 4

# The gain comes from the real sweeps: a discriminator that sees none of them gives less.
placebo = []
for seed in range(3):
    readings, labels = sweeps(2000, seed)
    source, like = standardize(readings, readings), sweeps(2000, seed, real=True)[0]
    end = train(source, labels, source, 1, seed)[-1]
    placebo.append(accuracy(end, standardize(new_real, like)))
assert np.mean(placebo) < np.mean(results["standardize + DANN"][:3]), placebo

far, shifted = (
    {name: np.mean(scores) for name, scores in failures[case].items()}
    for case in ("No head start", "Label shift")
)
assert far["DANN"] < mean["standardize + DANN"] - 10
assert abs(shifted["standardize + DANN"] - 53) < 10
assert shifted["source only"] > max(shifted["standardize"], shifted["standardize + DANN"] + 12)
for networks, *inputs, _ in shown["No head start"] + shown["Label shift"]:
    assert strays(*(features(networks[0], each) for each in inputs)) < 15
corridors_only, labels = sweeps(300, 98, real=True, corridors=1)
assert accuracy(plain[0], standardize(corridors_only, sim), labels) > mean["source only"] + 15

# The simulator with the building's shares mends label shift.
readings, labels = sweeps(2000, 0, corridors=0.8)
target, truth = sweeps(2000, 0, real=True, corridors=0.8)
target = standardize(target, target)
mended = train(standardize(readings, readings), labels, target, 1)[-1]
assert accuracy(mended, target, truth) > 80
