# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
at_home = crawler.distance(learned)
shows("gets almost nowhere", abs(crawler.distance(wriggle)) < 3)
says("from nothing to {} cm", at_home.mean())
small, long = ({n: cm[:, runs == 60].mean() for n, (runs, cm) in r.items()} for r in races.values())
says("it has reached {} cm, against {} for CMA-ES", small["gradient"], small["CMA-ES"])
says("On the long body it reaches {}, against {}", long["gradient"], long["CMA-ES"])
small_end = races["22 numbers"]["CMA-ES"][1][:, -1].mean()
shows("CMA-ES has caught up", small_end > small["gradient"] - 1)
shows("cost several hundred runs", 10 < cost < 50)
icy = crawler.distance(learned, friction=0.1).mean()
says("the ten gaits lose {}% of their distance", 100 * (1 - icy / at_home.mean()))
soft = crawler.distance(learned, stiffness=0.5) / at_home
says("cost most of them {} of their distance", 1 - np.median(soft))
says(
    "ours go {} cm, where gaits made for ice go {}",
    icy,
    crawler.distance(on_ice, friction=0.1).mean(),
)
