//! Chooses the stage at which a view hears of each of a match's events.

use gemlock_core::{EventStatus, EventUpdate, Frame};

/// A predicted event that is older than this, as after the window was hidden, gets no effect.
const MAX_PREDICTED_AGE_S: u32 = 2;
/// The same for a confirmed event, which a vote or a silent referee can delay by some seconds.
const MAX_CONFIRMED_AGE_S: u32 = 10;

/// The updates to act on. What is left with the status `Cancelled` is taken back, and the rest is
/// heard. An event that a rollback has only moved to another frame is neither.
pub fn select_events<E: PartialEq>(
    updates: Vec<EventUpdate<E>>,
    (now, tick_rate): (Frame, u32),
    waits_for_confirmation: impl Fn(&E) -> bool,
) -> Vec<EventUpdate<E>> {
    let mut selected = Vec::<EventUpdate<E>>::new();
    for update in updates {
        let (opposite, max_age_s) = match (update.status, waits_for_confirmation(&update.event)) {
            (EventStatus::Confirmed, true) => (None, MAX_CONFIRMED_AGE_S),
            (EventStatus::Predicted, false) => (Some(EventStatus::Cancelled), MAX_PREDICTED_AGE_S),
            (EventStatus::Cancelled, false) => (Some(EventStatus::Predicted), MAX_CONFIRMED_AGE_S),
            _ => continue,
        };
        if now - update.frame > max_age_s * tick_rate {
            continue;
        }
        let undoes = |earlier: &EventUpdate<E>| {
            Some(earlier.status) == opposite && earlier.event == update.event
        };
        match selected.iter().rposition(undoes) {
            Some(index) => drop(selected.remove(index)),
            None => selected.push(update),
        }
    }
    selected
}

#[cfg(test)]
mod tests {
    use EventStatus::*;

    use super::*;

    /// A kill waits for its confirmation, and a hit does not.
    fn selected(
        updates: &[(u32, &'static str, EventStatus)],
    ) -> Vec<(u32, &'static str, EventStatus)> {
        let update = |&(frame, event, status)| EventUpdate { frame: Frame(frame), event, status };
        let all = select_events(updates.iter().map(update).collect(), (Frame(100), 30), |it| {
            *it == "kill"
        });
        all.into_iter().map(|it| (it.frame.0, it.event, it.status)).collect()
    }

    #[test]
    fn each_event_is_heard_at_the_stage_that_the_view_waits_for() {
        let both = |status| [(99, "hit", status), (99, "hit", status), (99, "kill", status)];
        assert_eq!(selected(&both(Predicted)), [(99, "hit", Predicted); 2]);
        assert_eq!(selected(&both(Confirmed)), [(99, "kill", Confirmed)]);
        assert_eq!(selected(&both(Cancelled)), [(99, "hit", Cancelled); 2]);
    }

    #[test]
    fn a_moved_event_is_not_heard_again_and_an_old_one_not_at_all() {
        assert_eq!(selected(&[(95, "hit", Cancelled), (96, "hit", Predicted)]), []);
        assert_eq!(selected(&[(95, "hit", Predicted), (96, "hit", Cancelled)]), []);
        assert_eq!(selected(&[(39, "hit", Predicted), (39, "kill", Confirmed)]).len(), 1);
    }
}
