# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
mean = {name: np.mean(scores) for name, scores in results.items()}
says("it is wrong {} of the time", 1 - mean["source only"] / 100)
says("{} sweeps in three are right", 3 * mean["source only"] / 100)
says("helps a lot, reaching {}%", mean["standardize"])
gain, room = (mean[name] - mean["standardize"] for name in ("standardize + DANN", "oracle"))
says("DANN adds {} points more, which is {} of the way", gain, gain / room)
shows("DANN draws nearly all of those strays", apart["DANN"] < apart["No discriminator"] / 4)
far = {name: np.mean(scores) for name, scores in failures["No head start"].items()}
shows("does little better than source only", -3 < far["DANN"] - far["source only"] < 7)
shifted = np.mean(failures["Label shift"]["standardize + DANN"])
shows("53% right, which is about what we get", abs(shifted - 53) < 6)
