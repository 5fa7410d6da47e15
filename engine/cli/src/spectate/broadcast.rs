//! `broadcast`: writes a match into a folder that a web server serves.

use std::net::SocketAddr;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use gemlock_core::Frame;
use gemlock_core::broadcast::{
    FeedStatus, HEARTBEAT_INTERVAL, MANIFEST, MAX_MANIFEST_BYTES, Publisher,
};
use gemlock_core::replay::Replay;
use serde_json::json;

use super::follow::{Sink, follow};
use super::site::Site;
use crate::terminal::{self, escape};
use crate::{Disk, Error, Games, PlayInTerminal, ReplayFile, Run, Status, Storage, standings};

/// The options of `broadcast`.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Serve the folder with any web server, and give the audience its URL for `watch`.\n\n\
    Examples:\n  \
    gemlock broadcast \"$(cat invite.txt)\" --out /var/www/final\n  \
    gemlock broadcast growing.replay --out /var/www/final --delay 120"
)]
pub struct Broadcast {
    /// An invite to a match, a replay that may still be growing, or another broadcast
    #[arg(value_name = "INVITE|FILE|URL", required = true)]
    source: Vec<PathBuf>,
    /// The folder to write into
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Stay at least this many seconds behind the players. It cannot shorten the match's own delay
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    delay: u16,
    /// Give up when the match has not moved on for this many seconds, and is not paused
    #[arg(long, value_name = "SECONDS", default_value_t = 2400)]
    patience: u32,
    /// The UDP address to call a LAN invite's players from [default: any port, on every interface]
    #[arg(long, value_name = "ADDR")]
    bind: Option<SocketAddr>,
    /// Print one JSON value, at the end
    #[arg(long)]
    json: bool,
}

impl Run for Broadcast {
    fn run(self, games: &Games) -> Result<Status, Error> {
        let (source, manifest) =
            (super::parse_source(&self.source, self.bind)?, self.out.join(MANIFEST));
        let (interrupt, interrupts) = mpsc::sync_channel(1);
        terminal::on_interrupt(move || _ = interrupt.try_send(()))?;
        let mut publisher = Publisher::default();
        let mut site = Site::new(&self.out);
        if manifest.exists() {
            let foreign =
                || Error::in_file(&manifest, "this is no broadcast's: give another folder");
            let earlier = Publisher::after(&Disk.read_start(&manifest, MAX_MANIFEST_BYTES)?);
            publisher =
                earlier.map_err(|error| Error::in_file(&manifest, error))?.ok_or_else(foreign)?;
        } else {
            site.write(publisher.manifest())?;
        }
        let mut broadcaster = Broadcaster {
            options: &self,
            is_source_delayed: source.is_live(),
            publisher,
            site,
            published: Frame(0),
            heartbeat_due: Instant::now(),
            interrupts,
        };
        let idle_timeout = Duration::from_secs(self.patience.into());
        let followed = follow(games, source.clone(), idle_timeout, &mut broadcaster);
        let Broadcaster { publisher, mut site, published, .. } = broadcaster;
        let marked = publisher.stop(|file| site.write(file)).and_then(|()| site.finish());
        let replay = followed?;
        marked?;
        let (folder, setup) = (self.out.to_string_lossy(), replay.setup());
        if self.json {
            let delay_s = replay.spectator_delay_s().max(self.delay);
            let complete = replay.is_complete();
            terminal::print_json(
                &json!({ "out": folder, "frames": published, "complete": complete, "delay_s": delay_s }),
            )
        } else {
            terminal::print(&format!(
                "Published {} in {}\n",
                standings::length(published, setup),
                escape(folder)
            ))
        }?;
        Ok(ReplayFile::named(source.name(), replay).warn_of_problems(None))
    }
}

struct Broadcaster<'a> {
    options: &'a Broadcast,
    /// A replay may come straight from a player, also over HTTP. Other senders hold the match back.
    is_source_delayed: bool,
    publisher: Publisher,
    site: Site<'a>,
    published: Frame,
    heartbeat_due: Instant,
    interrupts: Receiver<()>,
}

impl Sink for Broadcaster<'_> {
    fn on_growth(&mut self, replay: &Replay) -> Result<(), Error> {
        let own = replay.spectator_delay_s();
        let served = if self.is_source_delayed { own } else { 0 };
        let delay_s = own.max(self.options.delay) - served;
        self.published = self.publisher.publish(replay, delay_s, |file| self.site.write(file))?;
        Ok(())
    }

    fn on_tick(&mut self, status: &FeedStatus) -> Result<ControlFlow<()>, Error> {
        if self.interrupts.try_recv().is_ok() {
            return Ok(ControlFlow::Break(()));
        }
        if Instant::now() >= self.heartbeat_due {
            self.heartbeat_due = Instant::now() + HEARTBEAT_INTERVAL;
            self.publisher.heartbeat(status, |file| self.site.write(file))?;
        }
        Ok(ControlFlow::Continue(()))
    }
}
