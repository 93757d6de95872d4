"""Diagrams for lesson 07."""

from course_lib.lessons.drone_pictures import drone_sprite
from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PURPLE
from tools.diagrams.parts import arrow, box, dashed, tint, wall, words


def forces() -> Picture:
    picture = Picture(720, 235, "Three forces act on the drone, and a table chooses one of them")
    wall(picture, 20, 212, 370, 12)
    picture.paste(drone_sprite(52), 190, 128)
    arrow(picture, [(178, 84), (178, 16)], BLUE)
    words(picture, 168, 38, "thrust F\n17 N", anchor="end", bold=True)
    arrow(picture, [(202, 84), (202, 64)], GREEN)
    words(picture, 214, 58, "drag c v\n0.3 × 4 = 1.2 N", anchor="start", bold=True)
    arrow(picture, [(190, 118), (190, 165)], ORANGE)
    words(picture, 202, 160, "weight m g\n1 × 9.8 = 9.8 N", anchor="start", bold=True)
    arrow(picture, [(60, 128), (60, 210)], GREY, both=True)
    words(picture, 70, 180, "height h", anchor="start")
    words(picture, 20, 105, "falling at\nv = 4 m/s", anchor="start")
    box(picture, 570, 38, 260, 52, "State\na band of height, and a band of speed", ORANGE)
    box(picture, 570, 117, 260, 52, "Q-table\nconsulted every 0.04 s", GREEN)
    box(picture, 570, 196, 260, 52, "Action\na thrust of 0, 8.5 or 17 N")
    for y in (66, 145):
        arrow(picture, [(570, y), (570, y + 23)])
    return picture


def a_new_robot_each_episode() -> Picture:
    picture = Picture(720, 240, "Each episode has its own drone, and all teach one table")
    box(picture, 80, 120, 140, 80, "p(ξ)\nhow likely\neach drone is", PURPLE)
    box(picture, 640, 120, 140, 80, "One Q-table\nnever told\nwhich drone", GREEN)
    draws = ("0.85 kg, 31 ms late, ...", "1.18 kg, 6 ms late, ...", "1.02 kg, 22 ms late, ...")
    for index, draw in enumerate(draws):
        y = 45 + 75 * index
        picture.rect(220, y - 30, 280, 60, PAPER, stroke=GREY)
        picture.paste(drone_sprite((20, 28, 24)[index]), 253, y + 10)
        words(picture, 292, y, f"Episode {index + 1}\nξ: {draw}", anchor="start", bold=True)
        arrow(picture, [(154, 100 + 20 * index), (216, y)])
        arrow(picture, [(504, y), (566, 100 + 20 * index)])
    words(picture, 170, 50, "draw", GREY)
    words(picture, 552, 50, "learn", GREY)
    return picture


def weighted_returns() -> Picture:
    picture = Picture(720, 200, "Each column is as wide as its drone is likely")
    kinds = (("light", 0.5, 50, 40), ("medium", 0.3, 30, 40), ("heavy", 0.2, -10, 30))
    left = 150.0
    for name, chance, *returns in kinds:
        width = 550 * chance
        words(picture, left + width / 2, 32, f"{name}\np = {chance}", bold=True)
        for y, colour, value in zip((60, 115), (ORANGE, BLUE), returns, strict=True):
            picture.rect(left + 2, y, width - 4, 48, tint(colour), stroke=colour, width=1.5)
            words(picture, left + width / 2, y + 24, f"return {value}".replace("-", "−"))
        left += width
    words(picture, 138, 84, "bold policy", anchor="end", bold=True)
    words(picture, 138, 139, "careful policy", anchor="end", bold=True)
    words(picture, 425, 183, "The wider the column, the more its return counts.", GREY)
    return picture


def three_widths() -> Picture:
    picture = Picture(720, 200, "Training ranges beside the range of real robots")
    picture.rect(330, 34, 180, 126, tint(ORANGE))
    for x in (330, 510):
        dashed(picture, (x, 34), (x, 160), ORANGE)
    words(picture, 420, 20, "the real robots", bold=True)
    for index, (name, half) in enumerate((("Too little", 25), ("Enough", 100), ("Too much", 280))):
        y = 56 + 41 * index
        words(picture, 20, y, name, anchor="start", bold=True)
        picture.rect(420 - half, y - 12, 2 * half, 24, tint(BLUE), stroke=BLUE, width=1.5)
        words(picture, 420, y, "training", size=12)
    arrow(picture, [(130, 168), (710, 168)], GREY, both=True)
    words(picture, 420, 185, "one simulator parameter, such as the mass", GREY)
    return picture


def curriculum_loop() -> Picture:
    picture = Picture(720, 165, "The learner's score decides when the width grows")
    box(picture, 110, 55, 190, 64, "Train for a round\n2,500 episodes at width w")
    box(picture, 370, 55, 190, 64, "Did it cope?\nsuccess of at least τ", ORANGE)
    box(picture, 625, 55, 160, 64, "Widen\nadd Δ to w", GREEN)
    arrow(picture, [(208, 55), (272, 55)])
    arrow(picture, [(468, 55), (542, 55)])
    words(picture, 503, 42, "yes")
    arrow(picture, [(370, 89), (370, 120), (140, 120), (140, 91)], INK)
    words(picture, 262, 108, "no: keep the same width")
    arrow(picture, [(625, 89), (625, 148), (80, 148), (80, 91)], INK)
    return picture


DIAGRAMS = (
    forces,
    a_new_robot_each_episode,
    weighted_returns,
    three_widths,
    curriculum_loop,
)
