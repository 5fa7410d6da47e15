//! What is measured, and what it should be. `docs/balance.md` explains each figure.

use gemlock_core::{BotLevel, Choice, Seat, Setup};
use gemlock_gemtd::bot::{Mazing, Strategy, Style};
use gemlock_gemtd::state::Part;
use gemlock_gemtd::{Combination, GemTd, Happening, HeroClass, SendKind, arena, board};

use super::bot_match::BotMatch;
use super::figure::{Figure, median, percent};
use super::{StudyRunner, depth, exploits, hexes, pace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(super) enum Study {
    Pace,
    Plans,
    Solo,
    Skill,
    Mechanics,
    Hexes,
    Recipes,
    Depth,
    Heroes,
    Exploits,
}

/// An even duel's win rate is lower than this once in forty runs of 200 matches.
const WORSE_THAN_EVEN_PERCENT: f64 = 43.0;

impl Study {
    /// The built-in rulesets that have targets in this study.
    pub(super) fn rulesets(self) -> &'static [&'static str] {
        match self {
            Self::Pace => &["standard", "blitz"],
            Self::Solo => &["standard", "classic"],
            _ => &["standard"],
        }
    }

    /// How many matches it plays, if a figure takes `per_figure`.
    pub(super) fn matches(self, per_figure: u32) -> u64 {
        let series = match self {
            Self::Hexes | Self::Recipes => 1,
            Self::Solo | Self::Skill => 2,
            Self::Pace | Self::Depth => 3,
            Self::Plans => SendKind::COUNT,
            Self::Mechanics => 6,
            Self::Heroes => hero_pairs().count(),
            Self::Exploits => return exploits::matches(per_figure),
        };
        series as u64 * u64::from(per_figure)
    }

    pub(super) fn run(self, runner: &StudyRunner<'_>) -> Vec<Figure> {
        match self {
            Self::Pace => pace::figures(runner),
            Self::Plans => plans(runner),
            Self::Solo => solo(runner),
            Self::Skill => skill(runner),
            Self::Mechanics => mechanics(runner),
            Self::Hexes => hexes::costs(runner),
            Self::Recipes => recipes(runner),
            Self::Depth => depth::figures(runner),
            Self::Heroes => heroes(runner),
            Self::Exploits => exploits::search(runner),
        }
    }
}

pub(super) fn normal_but(change: impl FnOnce(&mut Style)) -> Style {
    let mut style = Style::of(BotLevel::Normal);
    change(&mut style);
    style
}

/// One series for each kind of send. Each of the other strategies is judged by its best series.
fn plans(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let series = |&send: &SendKind| {
        let plans = [Strategy::Greedy, Strategy::Save, Strategy::AllIn, Strategy::Only(send)];
        let styles = plans.map(|plan| normal_but(|style| style.plan = plan));
        let wins =
            runner.trials("versus", plans.len(), |setup, number| rotated(setup, styles, number));
        [0, 1, 2, 3].map(|plan| percent(wins.iter().map(|shares| shares[plan])))
    };
    let series: Vec<_> = SendKind::ALL.iter().map(series).collect();
    let best = |plan: usize| series.iter().filter_map(|wins| wins[plan]).reduce(f64::max);
    let general = (0..)
        .zip(["greedy", "save", "all_in"])
        .map(|(plan, name)| Figure::new(format!("{name}_win_percent"), best(plan)).at_most(60.0));
    let single = SendKind::ALL.iter().zip(&series).map(|(send, wins)| {
        Figure::new(format!("only_{send}_win_percent"), wins[3]).at_least(15.0).at_most(40.0)
    });
    general.chain(single).collect()
}

fn hero_pairs() -> impl Iterator<Item = [HeroClass; 2]> {
    let later = |first: &HeroClass| &HeroClass::ALL[first.index() + 1..];
    HeroClass::ALL.iter().flat_map(move |first| later(first).iter().map(|second| [*first, *second]))
}

/// Each hero duels each other one, with normal bots and with hard ones in turn.
fn heroes(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let mut wins = [const { Vec::new() }; HeroClass::COUNT];
    for pair in hero_pairs() {
        let duels = runner.trials("versus", 2, |setup, number| {
            let style = Style::of([BotLevel::Normal, BotLevel::Hard][number / 2 % 2]);
            let heroes = [pair[number % 2], pair[1 - number % 2]];
            heroes.into_iter().zip(BotMatch::with_heroes(setup, &[style; 2], &heroes).finish())
        });
        duels.into_iter().flatten().for_each(|(hero, share)| wins[hero.index()].push(share));
    }
    let figure = |(hero, wins): (&HeroClass, Vec<f64>)| {
        let wins = percent(wins.into_iter());
        Figure::new(format!("{hero}_win_percent"), wins).at_least(42.0).at_most(58.0)
    };
    HeroClass::ALL.iter().zip(wins).map(figure).collect()
}

/// Each style's share of the win, with the styles rotated by `seats` seats.
pub(super) fn rotated<const N: usize>(
    setup: &Setup,
    mut styles: [Style; N],
    seats: usize,
) -> Vec<f64> {
    styles.rotate_right(seats % N);
    let mut wins = BotMatch::new(setup, &styles).finish();
    wins.rotate_left(seats % N);
    wins
}

pub(super) fn duel_percent(runner: &StudyRunner<'_>, style: Style, rival: Style) -> Option<f64> {
    percent(
        runner
            .trials("versus", 2, |setup, number| rotated(setup, [style, rival], number)[0])
            .into_iter(),
    )
}

fn solo(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let waves = runner.trials("solo", 1, |setup, _| {
        let mut bot_match = BotMatch::new(setup, &[Style::of(BotLevel::Easy)]);
        bot_match.finish();
        f64::from(arena(&bot_match.world).round.round)
    });
    let hard = [Style::of(BotLevel::Hard)];
    let wins = runner.trials("solo", 1, |setup, _| BotMatch::new(setup, &hard).finish()[0]);
    let waves = || waves.iter().copied();
    vec![
        Figure::new("easy_earliest_last_wave", waves().reduce(f64::min)).at_least(12.0),
        Figure::new("easy_median_last_wave", median(waves())),
        Figure::new("easy_latest_last_wave", waves().reduce(f64::max)).at_most(25.0),
        Figure::new("hard_win_percent", percent(wins.into_iter())).at_least(30.0).at_most(70.0),
    ]
}

fn skill(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let pairs = [(BotLevel::Hard, BotLevel::Normal), (BotLevel::Normal, BotLevel::Easy)];
    let figure = |(better, worse): (BotLevel, BotLevel)| {
        let wins = duel_percent(runner, Style::of(better), Style::of(worse));
        Figure::new(format!("{}_beats_{}_percent", better.name(), worse.name()), wins)
            .at_least(75.0)
    };
    pairs.map(figure).into()
}

fn mechanics(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let handicaps = [
        ("mazes", normal_but(|style| style.mazing = Mazing::Never)),
        ("combines", normal_but(|style| style.combines = false)),
        ("upgrades", normal_but(|style| style.upgrades = false)),
        ("sends", normal_but(|style| style.sends = false)),
        ("hexes", normal_but(|style| style.hexes = false)),
        ("dispels", normal_but(|style| style.dispels = false)),
    ];
    let figure = |(mechanic, style)| {
        let wins = duel_percent(runner, style, Style::of(BotLevel::Normal));
        let most = if mechanic == "combines" { 15.0 } else { WORSE_THAN_EVEN_PERCENT };
        Figure::new(format!("never_{mechanic}_win_percent"), wins).at_most(most)
    };
    handicaps.map(figure).into()
}

/// For each round of a bot that lays shapes, which recipes its gems allowed.
fn offered_recipes(setup: &Setup) -> Vec<Vec<u8>> {
    let mut style = Style::of(BotLevel::Hard);
    style.mazing = Mazing::Never;
    style.rebuilds = false;
    let mut bot_match = BotMatch::new(setup, &[style]);
    if let Some(Part::Board(board)) = bot_match.world.parts_mut().last_mut() {
        // The bot builds no maze, but must survive to the rounds with the best odds.
        board.player.lives = u32::MAX;
    }
    bot_match.world.listen();
    let mut rounds = Vec::new();
    while bot_match.step() {
        let board = board(&bot_match.world, Seat(0));
        let has_built =
            bot_match.world.events().iter().any(|e| matches!(e.what, Happening::Built { .. }));
        if has_built && board.player.lumber == 0 {
            let recipe = |combination| match combination {
                Combination::Recipe(recipe) => Some(recipe),
                Combination::Alike(_) => None,
            };
            let offers = board.offers(bot_match.world.game().rules());
            rounds.push(offers.filter_map(|offer| recipe(offer.combination)).collect());
        }
    }
    rounds
}

fn recipes(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let rounds = runner.trials("solo", 1, |setup, _| offered_recipes(setup)).concat();
    let offered = percent(rounds.iter().map(|recipes| f64::from(!recipes.is_empty())));
    let rules = runner.setup.rules::<GemTd>().expect("the ruleset has been checked");
    let times = |recipe| rounds.iter().filter(|recipes| recipes.contains(&recipe)).count() as f64;
    let rarest = rules.specials.iter().map(|(recipe, ..)| times(recipe));
    vec![
        Figure::new("rounds_with_a_recipe_percent", offered).at_least(20.0),
        Figure::new("offers_of_the_rarest_recipe", rarest.reduce(f64::min)).at_least(1.0),
    ]
}
