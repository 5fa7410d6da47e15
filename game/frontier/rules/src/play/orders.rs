//! The merchant's orders, and their delivery.

use super::{CommandResult, StepContext, gain, require};
use crate::ruleset::{Rules, Special};
use crate::state::{Lord, Slot};
use crate::{Happening, Offer, Refusal};

impl Lord {
    /// The special order that is on offer, once the fixed ones are done.
    pub fn special<'a>(&self, rules: &'a Rules) -> Option<&'a Special> {
        let (orders, realm) = (&rules.orders, &self.realm);
        (realm.orders as usize >= orders.fixed.len())
            .then(|| &orders.special[realm.specials as usize % orders.special.len()])
    }

    /// The pieces that an offer asks for. There are none if there is no such offer.
    pub fn wanted<'a>(
        &self,
        rules: &'a Rules,
        offer: Offer,
    ) -> impl Iterator<Item = Slot> + Clone + use<'a> {
        let wants = match offer {
            Offer::Gold => Some(&rules.orders.after(self.realm.orders).wants),
            Offer::Special => self.special(rules).map(|special| &special.wants),
        };
        wants
            .into_iter()
            .flatten()
            .map(|(&resource, level)| Slot::piece(resource, level.get() as u8))
    }

    /// Whether an offer can be delivered now.
    pub fn check_offer(&self, rules: &Rules, offer: Offer) -> Result<(), Refusal> {
        require(self.wanted(rules, offer).next().is_some(), Refusal::NoOrder)?;
        let is_in_stock = self.wanted(rules, offer).all(|piece| self.find(piece).is_some());
        require(is_in_stock, Refusal::NotInStock)
    }
}

impl StepContext<'_, '_> {
    /// A special order's generator takes the cell of a delivered piece, so it always has room.
    pub(super) fn deliver(&mut self, offer: Offer) -> CommandResult {
        self.lord.check_offer(self.rules, offer)?;
        let special = self.lord.special(self.rules).filter(|_| offer == Offer::Special);
        let mut prize =
            special.map(|special| Slot::of(special.generator, special.level.get() as u8));
        for piece in self.lord.wanted(self.rules, offer) {
            let cell = self.lord.find(piece).ok_or(Refusal::NotInStock)?;
            cell.set(&mut self.lord.workshop, prize.take().unwrap_or_default());
        }
        let realm = &mut self.lord.realm;
        if special.is_some() {
            gain(&mut realm.specials, 1);
        } else {
            gain(&mut realm.gold, self.rules.orders.after(realm.orders).gold.get());
            gain(&mut realm.orders, 1);
        }
        self.emit(Happening::Delivered(offer));
        Ok(())
    }
}
