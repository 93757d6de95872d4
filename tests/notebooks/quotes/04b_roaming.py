# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("The winner's score is {} points too high", scores.max(axis=1).mean() - scores.mean())
leads = [
    max(winners, key=lambda n: percent(evaluate(winners[n], p, 300, 200))) for p in places.values()
]
shows("the chosen table with memory leads in both places", leads == ["memory"] * 2)
tuned, blind, memory = (rows.mean(axis=0) for rows in batches.values())
says("with memory drives {} as far as the others", [memory[0] / tuned[0], memory[0] / blind[0]])
shows("it crashes about as often as the simple table", abs(memory[1] - tuned[1]) < 0.3)
says("It spends {} of its decisions", memory[3])
says("Here, {} crashes in ten come", [10 * rows[2] for rows in (tuned, blind, memory)])
