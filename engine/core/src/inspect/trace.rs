//! Watches fields during a game's steps, and records the rule that last changed each.

use super::location::FieldLocation;
use crate::state::Each;
use crate::{Frame, PartId, Section, State};

/// The last change of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LastWrite {
    /// The first frame that had the new value.
    pub frame: Frame,
    /// The name that the game passed to [`Step::ran`](crate::Step::ran), or `step` if it passed
    /// none.
    pub rule: &'static str,
}

pub(crate) struct Trace {
    revision: u16,
    watches: Vec<Watch>,
}

struct Watch {
    location: Option<FieldLocation>,
    /// The field's last seen value. Empty while its record is not live.
    bytes: Vec<u8>,
    last_write: Option<LastWrite>,
    /// The rules that changed it before the last one, in the same step.
    earlier_rules: Vec<&'static str>,
}

impl Trace {
    pub(crate) fn new(
        revision: u16,
        locations: impl Iterator<Item = Option<FieldLocation>>,
    ) -> Self {
        let watch = |location| Watch {
            location,
            bytes: Vec::new(),
            last_write: None,
            earlier_rules: Vec::new(),
        };
        Self { revision, watches: locations.map(watch).collect() }
    }

    /// Attributes every watched field of a part that has changed since the last call to `last_write`.
    #[cold]
    pub(crate) fn record_writes(
        &mut self,
        part: PartId,
        state: &impl State,
        outbox: &dyn Section,
        last_write: Option<LastWrite>,
    ) {
        if !self
            .watches
            .iter()
            .flat_map(|watch| &watch.location)
            .any(|location| location.part == part)
        {
            return;
        }
        let mut index = 0;
        let mut compare = |_: Option<&'static str>, section: &dyn Section| {
            for watch in &mut self.watches {
                let location =
                    watch.location.as_ref().filter(|s| (s.part, s.section) == (part, index));
                let Some(location) = location else { continue };
                let bytes = section.bytes().get(location.bytes.clone()).unwrap_or_default();
                if bytes != watch.bytes {
                    bytes.clone_into(&mut watch.bytes);
                    match watch.last_write.zip(last_write) {
                        Some((before, now)) if before.frame == now.frame => {
                            watch.earlier_rules.push(before.rule)
                        }
                        _ => watch.earlier_rules.clear(),
                    }
                    watch.last_write = last_write;
                }
            }
            index += 1;
        };
        state.sections(self.revision, &mut Each(&mut compare));
        compare(None, outbox);
    }

    /// Each field's last write, with the rules that changed it earlier in that step.
    pub(crate) fn last_writes(
        self,
    ) -> impl Iterator<Item = (Option<LastWrite>, Vec<&'static str>)> {
        self.watches.into_iter().map(|watch| (watch.last_write, watch.earlier_rules))
    }
}

#[cfg(test)]
mod tests {
    use crate::ruleset::NoRules;
    use crate::{Input, Mode, Setup, SimpleGame, Standing, State, Step, Vec2, World};

    #[derive(State)]
    struct Ball {
        at: Vec2,
    }

    struct Rolling;

    impl SimpleGame for Rolling {
        const NAME: &'static str = "rolling";
        const MODES: &'static [Mode] = &[Mode { name: "solo", min_players: 1, max_players: 1 }];
        type Rules = NoRules;
        type State = Ball;
        type Held = ();
        type Command = ();
        type Event = ();

        fn new(_: &Setup, _: NoRules) -> Result<Self, String> {
            Ok(Self)
        }

        fn start(&self) -> Ball {
            Ball { at: Vec2::ZERO }
        }

        fn step(&self, ball: &mut Ball, step: &mut Step<'_, Self>) {
            for (rule, [x, y]) in [("kick", [1, 0]), ("fall", [0, 1]), ("roll", [1, 0])] {
                ball.at += Vec2::from_ints(x, y);
                step.ran(rule, ball);
            }
        }

        fn is_over(&self, _: &Ball) -> bool {
            false
        }

        fn standings(&self, _: &Ball) -> Vec<Standing> {
            Standing::by_score([0])
        }
    }

    #[test]
    fn every_rule_that_changed_a_field_in_its_last_step_is_named() {
        let mut world =
            World::<Rolling>::new(&Setup::new::<Rolling>("solo", 1, 1).unwrap()).unwrap();
        world.watch(["/at/x", "/at/y"].into_iter());
        (0..3).for_each(|_| world.step(&[Input::IDLE]));
        let writes = world.take_last_writes().into_iter();
        let rules: Vec<_> = writes.map(|(last, earlier)| (earlier, last.unwrap().rule)).collect();
        assert_eq!(rules, [(vec!["kick"], "roll"), (vec![], "fall")]);
    }
}
