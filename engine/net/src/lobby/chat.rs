//! Chat goes straight to each member, so the host cannot forge it and need not stay for it.

use gemlock_core::Key;

use super::{Event, Lobby, MAX_CHAT_BYTES, Message, OrderError};

impl Lobby {
    pub(super) fn send_chat(&mut self, text: &str) -> Result<(), OrderError> {
        let name = self.chat_name_of(self.me.key).ok_or(OrderError::NotOpen)?.to_owned();
        if text.is_empty() || text.len() > MAX_CHAT_BYTES {
            return Err(OrderError::ChatLength);
        }
        if !self.chat.take(self.now) {
            return Err(OrderError::TooFast);
        }
        self.broadcast_to(&Message::Chat(text.to_owned()), Self::chat_name_of);
        self.events.push_back(Event::Chat { name, text: text.to_owned() });
        Ok(())
    }

    /// The name under which a key may chat. Between two matches that includes the last match's
    /// players, even if they have no seat yet.
    fn chat_name_of(&self, key: Key) -> Option<&str> {
        self.name_of(key)
            .or_else(|| self.last_match_name_of(key).filter(|_| !self.kicked.contains(&key)))
    }

    pub(super) fn on_chat(&mut self, from: Key, text: String) {
        if let Some(name) = self.chat_name_of(from).map(str::to_owned)
            && self.neighbours.get_mut(&from).is_some_and(|from| from.chat.take(self.now))
        {
            self.events.push_back(Event::Chat { name, text });
        }
    }
}
