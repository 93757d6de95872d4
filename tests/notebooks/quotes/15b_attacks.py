# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("{} of the 30 runs crash", evaluate(table, spoofed(30), 30).crashes)
says("With it, all {} stop safely", evaluate(guarded, spoofed(30), 30).counts["surprised"])
says(
    "The worst shift is {} cm, with which {}% of runs crash",
    shifts[np.argmax(with_alarm)],
    max(with_alarm),
)
fearless = table.using()
fearless.visits += 1
shows("prevents most of the crashes", crash_rate(table, -30) < crash_rate(fearless, -30) / 2)
