# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("We train on those and score {}%", accuracy(naive, test_renders))
shows("it does little better than a coin", accuracy(naive, test_photos) < 63)
shows("it is wrong every time", accuracy(naive, test_swapped) < 0.5)
says("every seed climbs {}%", np.array(curves[1])[:, -1])
fifth = fit(*render(600, 4), 4, augmenter(4))
says("happened to end at {}%", accuracy(fifth, test_photos))
blurred = [accuracy(fit(*render(600, s), s, augmenter(0)), test_photos) for s in SEEDS]
shows("enough for some seeds and not for others", min(blurred) < 85 < max(blurred))
mean = {name: np.mean([accuracy(net, test_photos) for net in networks[name]]) for name in names}
shows("is a few points behind", 0 < mean["CycleGAN"] - mean["GAN, with no cycle"] < 9)
learned = [accuracy(network, test_kitchen) for network in networks["kitchen: CycleGAN"]]
says("scores {}% on most seeds", np.sort(learned)[1])
