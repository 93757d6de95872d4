# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
by_rank = match_quantiles([68, 14, 39, 103, 24], [35, 10, 85, 60, 20], [0.5, 0.75])
assert by_rank == [(39, 35), (68, 60)]
assert arrive["No map"] < 0.3 and arrive["Quantiles matched"] > 0.8


def caught(feature):
    return cross_entropy(-0.5 * feature, 0)


assert [round(caught(np.array([value])), 3) for value in (1, 1.1)] == [0.474, 0.455]
assert grad(lambda value: caught(reverse(value, 1)))(np.ones(1)).round(2) == 0.19
assert grad(caught)(np.ones(1)).round(2) == -0.19


# The win, which no rival gets from a hidden layer or from less noise.
assert accuracy(runs[0][-1], shown[0], sweeps(300, seed=99)[1]) > 97
mean = {name: np.mean(scores) for name, scores in results.items()}
won = mean.pop("DANN")
assert won > 88 and max(mean.values()) < won - 10
source, by_own = standardize(sim, sim), standardize(new_real, real)
for hidden, sd in [((), 0.5), ([32], 0), ([32], 0.7), ([32], 1.5)]:
    assert accuracy(with_noise(source, places, 0, hidden, sd), by_own) < won - 8
touchy = [train(source, places, standardize(real, real), 1, seed)[-1] for seed in range(3)]
assert np.mean([accuracy(networks, by_own) for networks in touchy]) < won - 8


def feels_drift(networks):
    weights = networks[0][0][0] / sim.std(axis=0)[:, None]
    return np.abs(weights.sum(axis=0)).sum() / np.abs(weights).sum()


assert np.mean([*map(feels_drift, adapted)]) < 0.5 * np.mean([*map(feels_drift, plain)])

# The gain comes from the real sweeps: a discriminator that sees none of them gives less.
placebo = [train(source, places, source, 1, seed)[-1] for seed in range(2)]
assert np.mean([accuracy(networks, shown[1]) for networks in placebo]) < won - 10

# Two ties: a simulator that has the fault, and noise against scattered errors.
drifted = sim + np.random.default_rng(77).uniform(0, 100, (2000, 1))
knowing = standardize(drifted, drifted)
informed = [train(knowing, places, knowing, 0, seed)[-1] for seed in range(3)]
assert np.median([accuracy(net, standardize(new_real, drifted)) for net in informed]) > won - 3
alone, noise, dann = map(np.mean, scattered.values())
assert noise > alone + 1 and noise > dann - 5

# Label shift, and its cure.
corridors_only, truth = sweeps(300, 98, sonar="scattered", corridors=1)
assert (
    np.mean([accuracy(n, standardize(corridors_only, like), truth) for n, like in unadapted]) > 80
)
assert np.mean(shifted["DANN"]) < np.mean(shifted["source only"]) - 10
mended = [in_building(seed, corridors=0.8) for seed in range(3)]
assert np.mean([accuracy(networks, inputs, labels) for networks, _, inputs in mended]) > 80
