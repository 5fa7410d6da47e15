//! Opens the screen that a [`Route`] asks for. It is the only module that knows all screens.

use gemlock_runtime::online::Connector;
use gemlock_runtime::{Error, GameTable, ReplayFile};
use gemlock_viewer::{Interface, ReviewChoice};

use crate::context::{AppContext, Presentation};
use crate::screen::{Opened, Route};
use crate::screens::consent::ConsentScreen;
use crate::screens::local::LocalScreen;
use crate::screens::menu::Menu;
use crate::screens::online::{OnlineScreen, host_request};
use crate::screens::viewer::{LoadingScreen, ViewerScreen};

/// The screens of one game, with its type erased: an entry of the [`App`](crate::App)'s table.
#[derive(Clone, Copy)]
pub struct GameScreens {
    presentation: Presentation,
    open: fn(&Router, Route, &mut AppContext) -> Opened,
}

impl GameScreens {
    /// The screens of the game that `I` shows, which go online through `C`.
    pub fn of<I: Interface, C: Connector>() -> Self {
        Self { presentation: Presentation::of::<I>(), open: Router::open_for::<I, C> }
    }
}

pub(crate) struct Router(GameTable<GameScreens>);

impl Router {
    pub(crate) fn new(games: GameTable<GameScreens>) -> Self {
        Self(games)
    }

    pub(crate) fn presentations(&self) -> GameTable<Presentation> {
        self.0.map(|screens| screens.presentation)
    }

    /// Switches to the game that the route is of, if it names one, and opens the screen.
    pub(crate) fn open(&self, route: Route, context: &mut AppContext) -> Opened {
        let name = match &route {
            Route::Continue(file) | Route::Host(_, Some(file)) => &file.replay().setup().game,
            Route::View(replay, ..) => &replay.setup().game,
            Route::GoOnline(request) | Route::Connect(request) => request.game(),
            _ => context.game.name,
        };
        let game = self.0.find(Some(name))?;
        if game.name != context.game.name {
            context.select_game(game.with(game.front.presentation));
        }
        (game.front.open)(self, route, context)
    }

    fn open_for<I: Interface, C: Connector>(
        &self,
        route: Route,
        context: &mut AppContext,
    ) -> Opened {
        Ok(match route {
            Route::Menu => Box::new(Menu::new(context)),
            Route::Quit => return Err(Error::new("there is no screen to open")),
            Route::Play(choices) => Box::new(LocalScreen::<I>::play(context, choices)?),
            Route::Rematch(setup, save) => {
                Box::new(LocalScreen::<I>::rematch(context, setup, save)?)
            }
            Route::Continue(file) => Box::new(LocalScreen::<I>::resume(context, file)?),
            Route::TakeOver(replay, frame, seat) => {
                Box::new(LocalScreen::<I>::take_over(context, &replay, frame, seat)?)
            }
            Route::TakeOverAsAdvised(replay, advice) => {
                let screen =
                    LocalScreen::<I>::take_over(context, &replay, advice.frame, advice.seat)?;
                Box::new(screen.with_advice(advice))
            }
            Route::Host(relay, resumed) => {
                let request = host_request::<I::Game>(context, relay, resumed.as_ref())?;
                Box::new(OnlineScreen::<I>::connect::<C>(context, request)?)
            }
            Route::GoOnline(request) if ConsentScreen::is_needed(context, &request) => {
                Box::new(ConsentScreen::new(request))
            }
            Route::GoOnline(request) | Route::Connect(request) => {
                Box::new(OnlineScreen::<I>::connect::<C>(context, request)?)
            }
            Route::Watch(source, at) => {
                let mut loading = LoadingScreen::new(context, source, at)?;
                match loading.wait_for_file()? {
                    Some(loaded) => return self.open(loaded, context),
                    None => Box::new(loading),
                }
            }
            Route::View(replay, stream, at) => {
                Box::new(ViewerScreen::<I>::new(context, replay, stream, at.as_deref())?)
            }
            Route::Review(path, choice) => {
                let replay = ReplayFile::open(&*context.storage, &path)?.replay().clone();
                if let ReviewChoice::TakeOver(advice) = choice {
                    return self.open(Route::TakeOverAsAdvised(replay, advice), context);
                }
                Box::new(ViewerScreen::<I>::reviewing(context, &path, replay, choice)?)
            }
        })
    }
}
