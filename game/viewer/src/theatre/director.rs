//! The automatic camera.

use gemlock_core::Seat;

use crate::Focus;

/// A shot lasts at least so long.
const LEAST_SHOT_S: f64 = 4.0;
/// Below this danger a seat is not worth a look.
const CALM: f32 = 0.15;
/// Another seat must be so many times as endangered to take the camera away.
const LOYALTY: f32 = 1.4;

pub(super) struct Director {
    pub(super) shot: Focus,
    cut_at: f64,
}

impl Director {
    pub(super) fn new(shot: Focus) -> Self {
        Self { shot, cut_at: f64::NEG_INFINITY }
    }

    /// Takes each seat's danger, and returns the next shot if there is to be a cut.
    pub(super) fn direct(&mut self, dangers: &[f32], time: f64) -> Option<Focus> {
        let weight = |(seat, danger): (Seat, &f32)| {
            (seat, danger * if self.shot == Focus::Seat(seat) { LOYALTY } else { 1.0 })
        };
        let weights = Seat::all(dangers.len()).zip(dangers).map(weight);
        let (worst, danger) = weights.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let shot =
            if danger >= CALM || dangers.len() == 1 { Focus::Seat(worst) } else { Focus::All };
        (shot != self.shot && time >= self.cut_at + LEAST_SHOT_S).then(|| {
            (self.shot, self.cut_at) = (shot, time);
            shot
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_goes_to_the_danger_and_does_not_flit() {
        let mut director = Director::new(Focus::All);
        let moments = [
            (0.0, [0.1, 0.0]),
            (1.0, [0.2, 0.5]),
            (2.0, [2.0, 0.5]),
            (6.0, [0.6, 0.5]),
            (7.0, [0.8, 0.5]),
            (12.0, [0.0, 0.1]),
        ];
        let [zero, one] = [0, 1].map(|seat| Some(Focus::Seat(Seat(seat))));
        assert_eq!(
            moments.map(|(time, dangers)| director.direct(&dangers, time)),
            [None, one, None, None, zero, Some(Focus::All)]
        );
    }
}
