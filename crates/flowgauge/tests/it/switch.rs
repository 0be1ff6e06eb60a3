//! What holds in both builds, and what holds while off.

use std::panic::{RefUnwindSafe, UnwindSafe};

use flowgauge::*;

/// An engine that compiles while off must compile while on, so both have these bounds.
const _: () = {
    const fn shared<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    shared::<(
        Run,
        RunBuilder,
        Scope,
        Operator,
        OperatorSpec,
        Link,
        Lane,
        Event,
    )>();
    shared::<(
        Worker,
        SendProbe,
        ReceiveProbe,
        ChannelId,
        Activity<'_>,
        Moment,
        Stamp,
    )>();
    shared::<(
        credit::Sender<u8>,
        credit::Receiver<u8>,
        InWorker<()>,
        WaitsAs<'_, ()>,
    )>();
    shared::<(Slot, InSlot<()>, Verdict)>();
    const fn sendable<T: Send + Sync + Unpin>() {}
    sendable::<During<'_>>();
};

#[cfg(not(feature = "enabled"))]
mod off {
    use std::future::Ready;
    use std::sync::Arc;
    use std::time::Duration;

    use flowgauge::*;

    #[test]
    fn every_probe_is_zero_sized() {
        assert_eq!(
            size_of::<(
                Run,
                RunBuilder,
                Scope,
                Operator,
                OperatorSpec,
                Link,
                Lane,
                Stamp
            )>(),
            0
        );
        assert_eq!(
            size_of::<(
                SendProbe,
                ReceiveProbe,
                ChannelId,
                Worker,
                Activity<'_>,
                Moment
            )>(),
            0
        );
        assert_eq!(
            size_of::<(Entered, Step<'_>, During<'_>, current::Guard)>(),
            0
        );
        assert_eq!(size_of::<InWorker<Ready<u64>>>(), size_of::<Ready<u64>>());
        assert_eq!(
            size_of::<(Slot, InSlot<Ready<u64>>)>(),
            size_of::<Ready<u64>>()
        );
        let link = link("read", "parse");
        let wrapped = [
            size_of_val(&link.send_async(std::future::ready(true))),
            size_of_val(&link.recv_async(std::future::ready(true))),
            size_of_val(&link.reply_async(std::future::ready(true))),
        ];
        assert_eq!(wrapped, [size_of::<Ready<bool>>(); 3]);
    }

    #[test]
    fn nothing_starts_and_nothing_is_kept() {
        let bus = Arc::new(|_: &Event| -> Result<(), BusError> { panic!("an event while off") });
        let run = Run::builder("off")
            .interval(Duration::ZERO)
            .bus(bus.clone())
            .start()
            .unwrap();
        assert_eq!(Arc::strong_count(&bus), 1);
        #[cfg(target_os = "linux")]
        for thread in std::fs::read_dir("/proc/self/task").unwrap() {
            let name =
                std::fs::read_to_string(thread.unwrap().path().join("comm")).unwrap_or_default();
            assert!(!name.starts_with("flowgauge"), "{name}");
        }
        run.finish();
        assert_eq!((run.id(), run.status_json()), ("", None));
    }
}
