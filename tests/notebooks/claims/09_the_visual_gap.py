# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
def scores_of(name, test):
    return np.array([accuracy(network, test) for network in networks[name]])


def stripiness(network, test):
    """For each of the four filters shown, the share that alternates from one row to the next."""
    weights = filter_pictures(network, test)[:4] - 0.5
    return (weights * (-1) ** np.arange(5)[:, None]).mean((1, 2)) ** 2 / (weights**2).mean((1, 2))


def stripes(stack):
    return np.abs((stack * (-1) ** np.arange(16)[:, None]).mean(axis=(1, 2))).mean()


# The shortcut, and randomization.
assert accuracy(naive, test_renders) > 99 and accuracy(naive, test_swapped) < 1
assert scores_of("no remedy", test_photos).mean() < 65
assert scores_of("no remedy", test_swapped).max() < 3
assert np.median(stripiness(naive, test_renders)) > 0.3
randomized = render(600, 0, texture=1, light=1)
assert np.median(stripiness(networks["randomization"][0], randomized)) < 0.1
three_weights = (2 * images[:, 1:-1] - images[:, :-2] - images[:, 2:]).max(axis=(1, 2))
assert three_weights[labels == 0].max() < 0.9 < three_weights[labels == 1].min()
for seed in range(2):
    assert accuracy(fit(*render(600, seed, light=1), seed), test_photos) < 70
    assert accuracy(fit(*render(600, seed, texture=1), seed), test_swapped) > 90
    assert accuracy(fit(*render(600, seed, texture=0.5), seed), test_swapped) < 85

# Augmentation.
gentle, strong = np.array(curves[1]), np.array(curves[4])
assert gentle[:, -1].mean() > 90 and strong[:, 5:].mean() < gentle[:, 5:].mean() - 8
assert np.diff(strong).min() < -15
assert scores_of("augmentation, strength 1", test_swapped).mean() < 88

# What the translators draw.
for seed in SEEDS:
    x = remove_lighting(renders[seed])
    (G, F), (G_alone, F_alone) = games[1, seed][-1], games[0, seed][-1]
    back, error = round_trip(G, F, renders[seed])
    assert error < 0.3 and round_trip(G_alone, F_alone, renders[seed])[1] > 1.5 * error
    for drawn in (redraw(G, x), redraw(G_alone, x)):
        assert np.corrcoef(drawn.ravel(), x.ravel())[0, 1] > 0.7
    assert stripes(redraw(G, x)[1::2]) < 0.5 * stripes(x[1::2])
    assert 2 * stripes(back[::2]) < stripes(back[1::2]) < stripes(x[1::2])
    # Striped balls come back striped, so F reads a trace and does not guess from the outline.
    back = round_trip(G, F, grain(test_swapped[0], np.random.default_rng(seed)))[0]
    assert stripes(back[::2]) > 1.5 * stripes(back[1::2])

# The comparison.
on_photos = {name: scores_of(name, test_photos).mean() for name in names}
assert on_photos["match the lighting"] < 65
assert 85 < on_photos["CycleGAN"] < on_photos["match the waves"] + 2
assert on_photos["GAN, with no cycle"] < on_photos["CycleGAN"] + 5  # it can be far worse
for name in ("randomization", "augmentation, strength 1", "200 labelled photographs"):
    assert on_photos[name] > 90, name
assert scores_of("randomization", test_swapped).mean() > 97

# The kitchen.
assert all(scores_of(name, test_kitchen).mean() < 55 for name in old)
waves, learned, mended = (scores_of(f"kitchen: {name}", test_kitchen) for name in redrawn)
assert waves.mean() + 5 < np.median(learned) > 85
assert mended.mean() > max(waves.mean() + 15, learned.mean() - 5)
x = remove_lighting(renders[0])
assert all(np.corrcoef(redraw(G, x).ravel(), x.ravel())[0, 1] < -0.5 for G in kitchen_Gs)
