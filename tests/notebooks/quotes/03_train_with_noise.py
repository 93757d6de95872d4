# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("and most robots get home", np.mean(scores["10% noise"]) > 60)
says("still arrive {}% of the time", curves["trained with 10%"][1][:, 4].mean())
first, *_, last = map(np.array, results.values())
shows("Here is the worst of them", first[:20].argmin() == 17)
rare = unlucky.index((2, 2, "south", "near"))
shows(
    "never once tried forward", not unlucky.visits[rare, 0] and unlucky.action(rare) == "turn_left"
)
says("With the first recipe, {} of the tables", np.mean(first <= 66))
says("the worst of forty scores {}%", last.min())
shows("It drives on, as it should", mended.action(rare) == "forward")
