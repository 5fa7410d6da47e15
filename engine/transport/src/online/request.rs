//! Goes online as a command line or a menu has asked.

use std::path::Path;

use gemlock_core::{Game, Seat, Wish};
use gemlock_net::lobby::Order;
use gemlock_runtime::Error;
use gemlock_runtime::online::{OnlineRequest, OnlineTarget};
use gemlock_store::ReplayRecorder;

use crate::{Home, Online, Participant};

impl<G: Game> Online<G> {
    /// Hosts or joins as the player whose identity is in `user_folder`, and records the matches.
    /// `warn` is told of files that are moved aside.
    pub fn connect(
        user_folder: &Path,
        request: OnlineRequest,
        warn: fn(String),
    ) -> Result<Self, Error> {
        let OnlineRequest { target, options } = request;
        let wish = options.pick.as_deref().map(Wish::parse::<G>).transpose().map_err(Error::new)?;
        if let (Some(wish), OnlineTarget::Host(hosting, _)) = (&wish, &target) {
            wish.check::<G>(&hosting.setup).map_err(Error::new)?;
        }
        let home = Home::open_or_temporary(user_folder)?;
        let name =
            options.name.unwrap_or_else(|| format!("Player {}", &home.key().to_string()[..4]));
        let recorder = ReplayRecorder::new(user_folder, options.out, warn);
        let mut me = Participant::new(home, name, Box::new(recorder));
        me.bind = options.bind;
        me.is_relay_only = options.is_relay_only;
        me.trusted_relay = options.trusted_relay;
        me.bot = options.bot;
        me.claims_manually = options.claims_manually;
        me.input_delay = options.input_delay.unwrap_or_default();
        let online = match target {
            OnlineTarget::Join(invite) => Self::join(me, invite)?,
            OnlineTarget::Host(hosting, bots) => {
                let seats = hosting.setup.players.len();
                let online = Self::host(me, *hosting)?;
                for (seat, level) in
                    Seat::all(seats).skip(seats.saturating_sub(bots.len())).zip(bots)
                {
                    online.order(Order::Bot(seat, Some(level)));
                }
                online
            }
        };
        if let Some(wish) = wish {
            online.order(Order::Pick(wish));
        }
        Ok(online)
    }
}
