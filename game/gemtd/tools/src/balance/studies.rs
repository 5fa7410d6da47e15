//! What is measured, and what it should be. `docs/balance.md` explains each figure.

use gemlock_core::{BotLevel, Choice, Frame, MAX_SEATS, Seat, Setup};
use gemlock_gemtd::bot::{Mazing, Strategy, Style};
use gemlock_gemtd::state::{Part, Phase};
use gemlock_gemtd::{Combination, Happening, SendKind, TICK_RATE, arena, board, boards};

use super::bot_match::BotMatch;
use super::figure::{Figure, chi_square, mean, median};
use super::{StudyRunner, hexes};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(super) enum Study {
    Pace,
    Plans,
    Solo,
    Skill,
    Mechanics,
    Hexes,
    Recipes,
}

/// Eight fair seats give a higher chi-square once in a hundred runs.
const CHI_SQUARE_LIMIT: f64 = 18.5;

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

    /// How many series of matches it plays.
    pub(super) fn series(self) -> u64 {
        match self {
            Self::Pace | Self::Hexes | Self::Recipes => 1,
            Self::Plans => SendKind::COUNT as u64,
            Self::Solo | Self::Skill => 2,
            Self::Mechanics => 5,
        }
    }

    pub(super) fn run(self, runner: &StudyRunner<'_>) -> Vec<Figure> {
        match self {
            Self::Pace => pace(runner),
            Self::Plans => plans(runner),
            Self::Solo => solo(runner),
            Self::Skill => skill(runner),
            Self::Mechanics => mechanics(runner),
            Self::Hexes => hexes::costs(runner),
            Self::Recipes => recipes(runner),
        }
    }
}

fn normal_but(change: impl FnOnce(&mut Style)) -> Style {
    let mut style = Style::of(BotLevel::Normal);
    change(&mut style);
    style
}

fn percent(shares: impl Iterator<Item = f64>) -> Option<f64> {
    mean(shares).map(|share| share * 100.0)
}

struct Pace {
    minutes: f64,
    /// The wave on which the first player fell, or else the last one.
    first_fall: f64,
    waits_s: Vec<f64>,
    wins: Vec<f64>,
}

fn time_match(setup: &Setup) -> Pace {
    let seconds = |frames: u32| f64::from(frames) / f64::from(TICK_RATE);
    let mut bot_match = BotMatch::new(setup, &[Style::of(BotLevel::Normal); MAX_SEATS]);
    let mut cleared_at = [None::<Frame>; MAX_SEATS];
    let mut waits_s = Vec::new();
    while bot_match.step() {
        let now = bot_match.world.frame();
        for ((_, board), since) in boards(&bot_match.world).zip(&mut cleared_at) {
            match board.phase() {
                Phase::Cleared => *since = since.or(Some(now)),
                _ => waits_s.extend(since.take().map(|since| seconds(now - since))),
            }
        }
    }
    let first_fall =
        boards(&bot_match.world).map(|(_, board)| board.player.round).min().unwrap_or(0).into();
    Pace {
        minutes: seconds(bot_match.world.frame().0) / 60.0,
        first_fall,
        waits_s,
        wins: bot_match.finish(),
    }
}

fn pace(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let matches = runner.trials("versus", MAX_SEATS, |setup, _| time_match(setup));
    let (shortest, longest) =
        if runner.setup.ruleset_name.trim_start_matches("modified ") == "blitz" {
            (8.5, 11.5)
        } else {
            (20.0, 35.0)
        };
    let first_falls = || matches.iter().map(|pace| pace.first_fall);
    let waits = matches.iter().flat_map(|pace| pace.waits_s.iter().copied());
    let wins: Vec<f64> =
        (0..MAX_SEATS).map(|seat| matches.iter().map(|m| m.wins[seat]).sum()).collect();
    vec![
        Figure::new("median_minutes", median(matches.iter().map(|pace| pace.minutes)))
            .at_least(shortest)
            .at_most(longest),
        Figure::new("earliest_elimination_wave", first_falls().reduce(f64::min)).at_least(8.0),
        Figure::new("median_first_elimination_wave", median(first_falls())),
        Figure::new("median_wait_seconds", median(waits)).at_most(15.0),
        Figure::new("wins_by_seat_chi_square", chi_square(&wins)).at_most(CHI_SQUARE_LIMIT),
    ]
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
    let general =
        (0..).zip(["greedy", "save", "all_in"]).map(|(plan, name)| (name.to_owned(), best(plan)));
    let single =
        SendKind::ALL.iter().zip(&series).map(|(send, wins)| (format!("only_{send}"), wins[3]));
    general
        .chain(single)
        .map(|(name, wins)| Figure::new(format!("{name}_win_percent"), wins).at_most(60.0))
        .collect()
}

/// Each style's share of the win, with the styles rotated by `seats` seats.
fn rotated<const N: usize>(setup: &Setup, mut styles: [Style; N], seats: usize) -> Vec<f64> {
    styles.rotate_right(seats % N);
    let mut wins = BotMatch::new(setup, &styles).finish();
    wins.rotate_left(seats % N);
    wins
}

fn duel_percent(runner: &StudyRunner<'_>, style: Style, rival: Style) -> Option<f64> {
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
    ];
    let figure = |(mechanic, style)| {
        let wins = duel_percent(runner, style, Style::of(BotLevel::Normal));
        Figure::new(format!("never_{mechanic}_win_percent"), wins).at_most(WORSE_THAN_EVEN_PERCENT)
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
    let bot_match = BotMatch::new(&runner.setup, &[]);
    let times = |recipe| rounds.iter().filter(|recipes| recipes.contains(&recipe)).count() as f64;
    let rarest = bot_match.world.game().rules().specials.iter().map(|(recipe, ..)| times(recipe));
    vec![
        Figure::new("rounds_with_a_recipe_percent", offered).at_least(20.0),
        Figure::new("offers_of_the_rarest_recipe", rarest.reduce(f64::min)).at_least(1.0),
    ]
}
