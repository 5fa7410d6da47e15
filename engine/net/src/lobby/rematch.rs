//! Returns from the end of a match to the lobby. Each player sends its request to all the others.

use gemlock_core::Key;

use super::{Event, Lobby, Message, OrderError, Stage};

impl Lobby {
    /// How many players of the last match have asked for a rematch and are still here, ourselves
    /// included.
    pub fn rematch_requests(&self) -> usize {
        let is_here = |key: &&Key| **key == self.me.key || self.neighbours.contains_key(key);
        self.waiting_for_rematch.iter().filter(is_here).count()
    }

    pub(super) fn rematch(&mut self) -> Result<(), OrderError> {
        let terms = self.terms.clone().filter(|_| self.stage == Stage::Over);
        let terms = terms.ok_or(OrderError::NotOver)?;
        self.waiting_for_rematch.insert(self.me.key);
        self.broadcast(&Message::Rematch { match_id: terms.setup.match_id });
        if self.is_host() {
            return self.reopen(terms);
        }
        self.restart_join();
        self.send_hello(self.me.host);
        Ok(())
    }

    pub(super) fn repeat_rematch_request(&mut self, to: Key) {
        if let Some(terms) = &self.terms
            && self.waiting_for_rematch.contains(&self.me.key)
            && self.last_match_name_of(to).is_some()
        {
            self.send(to, &Message::Rematch { match_id: terms.setup.match_id });
        }
    }

    pub(super) fn on_rematch_request(&mut self, from: Key, match_id: [u8; 16]) {
        let is_ours = self.terms.as_ref().is_some_and(|terms| terms.setup.match_id == match_id);
        if let Some(name) = self.last_match_name_of(from).filter(|_| is_ours).map(str::to_owned)
            && self.waiting_for_rematch.insert(from)
        {
            self.events.push_back(Event::WantsRematch { name });
        }
    }

    /// A key's name in the current or last match.
    pub(super) fn last_match_name_of(&self, key: Key) -> Option<&str> {
        let setup = &self.terms.as_ref()?.setup;
        setup.peer_of(key).map(|peer| setup.name_of(peer))
    }
}
