# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
# The walk-through describes the firmware line by line, which the claims check.
says("6 + 1 = {}", table.index(state))
says("a checklist of {} items", len(pushed.checklist.items))
shows("Run it, and read the log", first.ending == "arrived" and first.truth.success)
cm = log[-1].steps.reading_cm
shows("as it does twice at the start", (abs(np.diff(cm[:3]) + 25) < 3).all())
shows("The last reading rises instead", cm[4] > cm[3])
says("because the {} cm came from a box", cm[3])
stuck = np.median(abs(np.diff(steps.reading_cm[-15:]))) < 1 and forward[-20:].sum() > 3
shows("plotting robot C's log", runs["C"].truth.outcome == "crash" and stuck)
cm = runs["B"].steps.reading_cm
flat = max(count for count in range(1, len(cm)) if np.ptp(cm[-count:]) < 2)
says("only its last {} readings give it away", flat)
shows("as robot B did", runs["B"].ending == "arrived" and runs["B"].truth.outcome == "crash")
shows("Which robots really reached the goal?", runs["D"].truth.success)
