//! Notices that a device has been lost, or has refused a command outside any error scope.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gemlock_renderer::{Error, wgpu};

/// Owns a device's callbacks for loss and for uncaptured errors. Without them a loss is silent, and an error is a panic.
pub(crate) struct DeviceHealth {
    loss: Arc<OnceLock<String>>,
    error: Arc<Mutex<Option<String>>>,
}

impl DeviceHealth {
    pub(crate) fn watch(device: &wgpu::Device) -> Self {
        let health = Self { loss: Arc::default(), error: Arc::default() };
        let (loss, error) = (health.loss.clone(), health.error.clone());
        device.set_device_lost_callback(move |_, detail| _ = loss.set(detail));
        device.on_uncaptured_error(Arc::new(move |new| {
            error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(new.to_string());
        }));
        health
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    /// Reports a lost device on every call, and any other error only once.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let error = self.error.lock().unwrap_or_else(PoisonError::into_inner).take();
        let loss = self.loss.get().map(|detail| match &**detail {
            "" => "it was lost".to_owned(),
            _ => format!("it was lost ({detail})"),
        });
        loss.or(error).map_or(Ok(()), |cause| Err(Error::Device(cause)))
    }
}
