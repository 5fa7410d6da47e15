//! The tutorial's lessons. Each is judged from the state alone, so a saved tutorial goes on where it
//! was, and a lesson that was missed comes back when it is possible again.

use gemlock_core::Choice;
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Combination, SendKind, Track};
use gemlock_viewer::Keys;

use crate::actions;
use crate::context::SeatContext;
use crate::format::title;
use crate::state::UiState;

/// The maze lesson asks for a path that is this many cells longer than on the bare board.
const DETOUR_CELLS: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(crate) enum Lesson {
    Place,
    Maze,
    Combine,
    Upgrade,
    Fight,
    Send,
    Recipe,
    Win,
}

/// What the lessons are judged from.
pub(super) struct Pupil<'a> {
    pub(super) cx: &'a SeatContext<'a>,
    pub(super) state: &'a UiState,
    /// The path's length with nothing built.
    pub(super) bare_length: f32,
}

impl Pupil<'_> {
    pub(super) fn has_done(&self, lesson: Lesson) -> bool {
        let (cx, board) = (self.cx, self.cx.board);
        let mut towers = board.towers.iter();
        match lesson {
            Lesson::Place => !board.towers.is_empty(),
            Lesson::Maze => self.state.path().length() >= self.wanted_length(),
            // The tutorial deals only chipped gems, so a quality that was not bought was combined.
            Lesson::Combine => towers.any(|tower| {
                tower.recipe().is_none()
                    && tower.quality.get().index() > usize::from(tower.bought_qualities)
            }),
            Lesson::Upgrade => towers.any(|it| it.levels != [0; 5] || it.bought_qualities > 0),
            Lesson::Fight => board.report.wave > 0,
            Lesson::Send => board.versus.income.0 > 0,
            Lesson::Recipe => towers.any(|tower| tower.recipe().is_some()),
            Lesson::Win => cx.world.is_over() && cx.has_won(),
        }
    }

    /// The first lesson that is not done and can be done now. Winning waits for all the others.
    pub(super) fn current(&self) -> Option<Lesson> {
        let mut open = Lesson::ALL.iter().copied().filter(|&lesson| !self.has_done(lesson));
        match open.clone().next()? {
            Lesson::Win => self.cx.is_own.then_some(Lesson::Win),
            _ => open.find(|&lesson| self.cx.is_own && self.is_possible(lesson)),
        }
    }

    fn is_possible(&self, lesson: Lesson) -> bool {
        let (cx, board) = (self.cx, self.cx.board);
        let can_improve = board.check_can_improve_towers().is_ok();
        match lesson {
            Lesson::Place | Lesson::Maze => cx.can_build(),
            Lesson::Combine => (self.state.combinations().offers().iter())
                .any(|offer| matches!(offer.combination, Combination::Alike(_))),
            Lesson::Upgrade => {
                let mut prices = (board.towers.iter())
                    .filter_map(|it| it.upgrade_price(cx.rules, &board.hero, Track::Damage).ok());
                can_improve && prices.any(|price| price <= board.player.gold)
            }
            Lesson::Fight => can_improve,
            Lesson::Send => self.has_done(Lesson::Fight) && self.can_send(),
            Lesson::Recipe => self.state.combinations().plan().target().is_some(),
            Lesson::Win => false,
        }
    }

    /// What to do for a lesson, or with `None` while no lesson is possible.
    pub(super) fn instruction(
        &self,
        lesson: Option<Lesson>,
        keys: &Keys,
    ) -> (&'static str, String) {
        let key = |action| keys.label(action);
        match lesson {
            Some(Lesson::Place) => ("Place a gem", "Creeps walk from S to 1 and back to E, and each \
                that arrives takes a life. Your gems shoot at them. Click the bright square to place the first.".into()),
            Some(Lesson::Maze) => ("Build a maze", format!(
                "Gems are walls too, and creeps take the shortest way round. The longer they walk, the \
                 longer you shoot. Follow the squares until the path is {:.0} cells long: it is {:.0}.",
                self.wanted_length().ceil(), self.state.path().length().floor())),
            Some(Lesson::Combine) => ("Combine two alike", format!(
                "The gems in gold rings are alike. Press {}, or click the offer on the right. One becomes \
                 much stronger, and the other stays as a stone, so your wall stands.", key(&actions::COMBINE))),
            Some(Lesson::Upgrade) => ("Buy an upgrade", format!(
                "Click your best gem, and press {} for more damage. Watch the gauge on the left: past \
                 its mark, your towers should hold the wave.", key(&actions::UPGRADES[Track::Damage.index()]))),
            Some(Lesson::Fight) => ("Start the wave", format!(
                "Press {}, or click Ready. Your towers fight by themselves, and kills pay gold. Afterwards \
                 a card says what got through.", key(&actions::READY))),
            Some(Lesson::Send) => ("Send creeps", format!(
                "Essence buys attacks. Press {}, or click the first button under Send. The swarm joins your \
                 rival's next wave, and raises your gold income for good.", key(&actions::SENDS[0]))),
            Some(Lesson::Recipe) => ("Lay a recipe", self.recipe_step(keys)),
            Some(Lesson::Win) => ("Win the duel", format!(
                "Outlast your rival, whose board {} shows. {}", key(&actions::NEXT_RIVAL), self.routine_step(keys))),
            None if self.has_done(Lesson::Win) => ("You have won", "A real match adds a timer, a hero \
                of your choice, and hexes. The help explains them.".into()),
            None if !self.cx.is_own => ("The duel is over", "A longer maze and more sends win it. \
                The menu starts it again.".into()),
            None => ("Play on", self.routine_step(keys)),
        }
    }

    fn recipe_step(&self, keys: &Keys) -> String {
        let (rules, target) = (self.cx.rules, self.state.combinations().plan().target());
        let Some(recipe) = target.map(|target| target.recipe) else { return String::new() };
        let (name, shape) = (title(rules.specials.name(recipe)), rules.specials[recipe].shape);
        match self.cx.can_build() {
            true => format!(
                "The right panel shows this round's gems in order, and what they allow. {name} needs \
                 its parts in a {shape}. Place all five on the squares, which also folds the road again."
            ),
            false => format!(
                "The shape is laid. Click {name} on the right, or press {}. A special tower has the \
                 power of all its parts, and an effect of its own.",
                keys.label(&actions::COMBINE)
            ),
        }
    }

    /// The next step of an ordinary round.
    fn routine_step(&self, keys: &Keys) -> String {
        let (cx, key) = (self.cx, |action| keys.label(action));
        if cx.can_build() {
            "Place your gems on the squares, to fold the road again.".into()
        } else if !self.state.combinations().offers().is_empty() {
            format!("Combine with {}.", key(&actions::COMBINE))
        } else if self.can_send() {
            format!("Send another swarm with {}.", key(&actions::SENDS[0]))
        } else if cx.board.phase() == Phase::Build {
            format!("Spend your gold on upgrades, and press {}.", key(&actions::READY))
        } else {
            "Watch the wave. The next round begins when both boards are clear.".into()
        }
    }

    fn can_send(&self) -> bool {
        self.cx.board.send_price(self.cx.game, SendKind::Swarm).is_ok()
    }

    fn wanted_length(&self) -> f32 {
        (self.bare_length + DETOUR_CELLS).ceil()
    }
}
