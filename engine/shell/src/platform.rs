//! What the screens run on: the desktop, with iroh if the feature `online` is on.

use std::path::PathBuf;

use gemlock_store::NativePlatform;

pub(crate) fn desktop(folder: PathBuf) -> NativePlatform {
    NativePlatform { folder, network: NETWORK }
}

cfg_select! {
    feature = "online" => {
        use gemlock_runtime::online::{Connector, OnlineClient, OnlineRequest};

        const NETWORK: Option<gemlock_store::NetworkServices> = Some(gemlock_store::NetworkServices {
            follow: gemlock_transport::follow,
            store_result: |played| gemlock_cli::write_result(played).map(drop),
        });

        pub(crate) struct DesktopConnector;

        impl Connector for DesktopConnector {
            fn connect<G: gemlock_core::Game>(
                user_folder: &std::path::Path,
                request: OnlineRequest,
            ) -> Result<Box<dyn OnlineClient<G>>, gemlock_cli::Error> {
                let warn = gemlock_cli::terminal::warn;
                Ok(Box::new(gemlock_transport::Online::<G>::connect(user_folder, request, warn)?))
            }
        }
    }
    _ => {
        const NETWORK: Option<gemlock_store::NetworkServices> = None;

        pub(crate) use gemlock_runtime::Offline as DesktopConnector;
    }
}
