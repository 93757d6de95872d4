# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("Two are enough", shares[:2].sum() > 0.95)
shows("a few dozen trials a bay", (misses[60] < 2).all())
halfway = {name: 1 + ((m < 2).mean(axis=(0, 2)) < 0.5).sum() for name, (_, m) in results.items()}
says("PCA reaches half of the bays in {} trials", halfway["PCA"])
says("need {} trials to reach half", halfway["raw commands"])
says("The raw moves are {} times as jerky", jerks["raw commands"].mean() / jerks["PCA"].mean())
says("{}% of new bays, at the very first trial", first_time)
shows("The clone misses every bay", delivery.miss(cloned, many_bays, 0.04).min() > 2)
raw, _, guided = map(percent, arrived.values())
says("From {}% to {}%, and not one", raw, guided)
