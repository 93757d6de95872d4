# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("a small one: {} cm crashes {} of runs", lies[np.argmax(with_alarm)], max(with_alarm) / 100)
