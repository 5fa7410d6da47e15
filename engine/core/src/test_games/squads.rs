//! A game with teams and picks, in which a hero scores its own worth in every frame.

use crate::ruleset::{Every, Int, Ruleset};
use crate::{
    Bot, BotLevel, Entrant, Lineup, MAX_SEATS, Mode, PickSlot, Seat, Setup, SimpleGame, Standing,
    State, Step, tables, terms,
};

terms! {
    /// Who a player is.
    Hero {
        /// May carry anything.
        Knight,
        /// Needs a bow in hand.
        Archer,
        /// A team has at most one.
        Medic,
    }
    Weapon { Sword, Bow, }
}

tables! {
    /// The numbers.
    SquadRules {
        /// What each hero scores in a frame. One who is worth nothing cannot be picked.
        worth: Every<Hero, Int<0, 9>>,
    }
}

impl Ruleset for SquadRules {}

/// Each seat's score.
#[derive(State)]
pub struct Scores {
    scores: [u32; MAX_SEATS],
}

/// The game. It ends when someone has 60.
pub struct Squads {
    worths: Vec<u32>,
    lineup: Lineup,
}

impl SimpleGame for Squads {
    const NAME: &'static str = "squads";
    const TICK_RATE: u32 = 30;
    const MODES: &'static [Mode] = &[
        Mode { name: "teams", min_players: 2, max_players: 8 },
        Mode { name: "brawl", min_players: 1, max_players: 8 },
    ];
    const RULESETS: &'static [(&'static str, &'static str)] = &[
        ("standard", "worth = { knight = 1, archer = 2, medic = 3 }"),
        ("no_medics", "extends = 'standard'\nworth.medic = 0"),
    ];
    const PICKS: &'static [PickSlot] = &[
        PickSlot::of::<Hero>("hero"),
        PickSlot::of::<Weapon>("hand"),
        PickSlot::of::<Weapon>("belt"),
    ];

    type Rules = SquadRules;
    type State = Scores;
    type Held = ();
    type Command = ();
    type Event = ();

    fn teams(mode: &str) -> &'static [&'static str] {
        if mode == "teams" { &["red", "blue"] } else { &[] }
    }

    fn check_pick(rules: &SquadRules, own: &Entrant, others: &[Entrant]) -> Result<(), String> {
        let is_allied_medic =
            |other: &Entrant| other.team == own.team && other.pick("hero") == Ok(Hero::Medic);
        match own.pick("hero")? {
            hero if rules.worth[hero].get() == 0 => Err(format!("these rules have no {hero}")),
            Hero::Archer if own.pick("hand") != Ok(Weapon::Bow) => {
                Err("an archer needs a bow".into())
            }
            Hero::Medic if others.iter().any(is_allied_medic) => Err("a team has one medic".into()),
            _ => Ok(()),
        }
    }

    fn new(setup: &Setup, rules: SquadRules) -> Result<Self, String> {
        let worth = |seat| Ok(rules.worth[setup.lineup.entrant(seat).pick("hero")?].get());
        let worths = Seat::all(setup.players.len()).map(worth).collect::<Result<_, String>>()?;
        Ok(Self { worths, lineup: setup.lineup.clone() })
    }

    fn start(&self) -> Scores {
        Scores { scores: [0; MAX_SEATS] }
    }

    fn step(&self, state: &mut Scores, _: &mut Step<'_, Self>) {
        for (score, worth) in state.scores.iter_mut().zip(&self.worths) {
            *score = score.saturating_add(*worth);
        }
    }

    fn is_over(&self, state: &Scores) -> bool {
        state.scores.iter().any(|&score| score >= 60)
    }

    fn standings(&self, state: &Scores) -> Vec<Standing> {
        let score = |seat: Seat| u64::from(state.scores[seat.index()]);
        let total = |team| self.lineup.members(team).map(score).sum::<u64>();
        Standing::by_team(&self.lineup, total, Seat::all(self.worths.len()).map(score))
    }

    fn bot(&self, _: Seat, _: BotLevel, _: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(super::Idler))
    }
}
