# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("{} training episodes failed", 600 - sum(arrived))
bottom_row = [(6, 5, "east", "near"), (6, 4, "east", "medium"), (6, 3, "east", "medium")]
says("our hand-worked {}, {} and {}", *(table[state]["forward"] for state in bottom_row))
says("In the top bar {} of the seeds", percent(results["ε shrinks, 100 episodes"]) / 100)
says("only once in {} episodes", one_in)
shows("every table has the route", percent(results["always random, 100,000 episodes"]) == 100)
says("it knows that forward costs {}", -table[0, 2, "east", "near"]["forward"])
