# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("Two primitives explain {}% of the spread", 100 * shares[:2].sum())
shows("a few dozen trials a bay", (misses[60] < 2).all())


def halfway(start, name):
    return 1 + ((results[start][name][1] < 2).mean(axis=(0, 2)) < 0.5).sum()


says("PCA reaches half of the bays in {} trials", halfway("the mean", "PCA"))
says("need {} trials to reach half", halfway("the mean", "raw commands"))
nearest = [halfway("the nearest", name) for name in ("raw commands", "PCA")]
says("half of the bays in {} trials, and PCA in {}", *nearest)
says("The raw moves are {} times as jerky", jerks["raw commands"].mean() / jerks["PCA"].mean())
says("passes {} cm from the middle of the gate", stuck_misses[-1].mean())
says("Raw commands still reach {}", bars["raw commands"].mean() / 100)
says("Ten directions reach {}", bars["PCA, 10 directions"].mean() / 100)
says("success rises from {}% to {}%", *(percent(sound[name]) for name in list(WAYS)[:2]))
