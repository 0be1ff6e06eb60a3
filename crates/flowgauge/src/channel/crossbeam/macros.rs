//! `select!` with crossbeam's syntax.
//!
//! The cases are parsed into one list, and each channel expression is bound once. While off, that
//! list goes to crossbeam's own macro. While on, a failed try must be seen before the thread blocks,
//! and the bodies cannot be written twice. So receives go to crossbeam's macro twice, and their bodies
//! run afterwards. A list with a send goes to a `Select`, which allocates: a message and another
//! case's body may move the same value, so nothing may come between the choice and the body.

/// [`crossbeam_channel::select!`] for channels on links, and for crossbeam's own.
///
/// While it waits, the thread is blocked on all of its `send` cases if it has any, and otherwise
/// starved on all of its `recv` cases.
///
/// ```
/// # let run = flowgauge::Run::builder("doc").record(false).start()?;
/// use flowgauge::channel::crossbeam::select;
/// use std::time::Duration;
///
/// let join = run.operator("join");
/// let (_orders, from_orders) = run.link(&run.operator("orders"), &join).crossbeam::<u32>(8);
/// let (users, from_users) = run.link(&run.operator("users"), &join).port(1).crossbeam(8);
/// users.send("ada")?;
/// select! {
///     recv(from_orders) -> order => println!("order {}", order?),
///     recv(from_users) -> user => println!("user {}", user?),
///     default(Duration::from_secs(1)) => println!("nothing came"),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __crossbeam_select {
    ($($cases:tt)*) => { $crate::__crossbeam_parse!((select false) [] () $($cases)*) };
}

/// [`select!`](crate::channel::crossbeam::select), taking the first of several cases that are ready.
#[doc(hidden)]
#[macro_export]
macro_rules! __crossbeam_select_biased {
    ($($cases:tt)*) => { $crate::__crossbeam_parse!((select_biased true) [] () $($cases)*) };
}

/// Its arguments are the bias, the cases so far, the default case so far, and the rest of the input.
#[doc(hidden)]
#[macro_export]
macro_rules! __crossbeam_parse {
    ($bias:tt [] ()) => { ::core::compile_error!("empty `select!` block") };
    ($bias:tt $cases:tt $default:tt) => { $crate::__crossbeam_bind!($bias $cases $default []) };

    // One case is split off. Only a block, or the last body, can do without a comma.
    ($bias:tt $cases:tt $default:tt
        $kind:ident $(($($arguments:tt)*))? $(-> $result:pat)? => { $($body:tt)* } $(, $($rest:tt)*)?) => {
        $crate::__crossbeam_parse!(@case $bias $cases $default
            $kind ($($($arguments)*)?) ($($result)?) { $($body)* } $($($rest)*)?)
    };
    ($bias:tt $cases:tt $default:tt
        $kind:ident $(($($arguments:tt)*))? $(-> $result:pat)? => $body:expr $(, $($rest:tt)*)?) => {
        $crate::__crossbeam_parse!(@case $bias $cases $default
            $kind ($($($arguments)*)?) ($($result)?) { $body } $($($rest)*)?)
    };
    ($bias:tt $cases:tt $default:tt
        $kind:ident $(($($arguments:tt)*))? $(-> $result:pat)? => { $($body:tt)* } $($rest:tt)*) => {
        $crate::__crossbeam_parse!(@case $bias $cases $default
            $kind ($($($arguments)*)?) ($($result)?) { $($body)* } $($rest)*)
    };

    (@case $bias:tt [$($cases:tt)*] $default:tt
        recv ($receiver:expr $(,)?) ($result:pat) $body:tt $($rest:tt)*) => {
        $crate::__crossbeam_parse!($bias
            [$($cases)* (recv flowgauge_receiver $receiver, () $result, $body)] $default $($rest)*)
    };
    (@case $bias:tt [$($cases:tt)*] $default:tt
        send ($sender:expr, $message:expr $(,)?) ($result:pat) $body:tt $($rest:tt)*) => {
        $crate::__crossbeam_parse!($bias
            [$($cases)* (send flowgauge_sender $sender, ($message) $result, $body)] $default $($rest)*)
    };
    (@case $bias:tt $cases:tt () default ($($timeout:expr $(,)?)?) () $body:tt $($rest:tt)*) => {
        $crate::__crossbeam_parse!($bias $cases (($($timeout)?) $body) $($rest)*)
    };
    (@case $bias:tt $cases:tt ($($default:tt)+) default $($rest:tt)*) => {
        ::core::compile_error!("a `select!` block can have only one `default` case")
    };
    ($($input:tt)*) => {
        ::core::compile_error!(
            "each case of `select!` must be `recv(r) -> result => body`, `send(s, message) -> result => body`, \
             `default => body` or `default(timeout) => body`, with a comma after any body that is not a block"
        )
    };
}

/// Evaluates each channel expression once, in order. Hygiene keeps the names of the levels apart.
#[doc(hidden)]
#[macro_export]
macro_rules! __crossbeam_bind {
    ($bias:tt [] $default:tt $bound:tt) => { $crate::__crossbeam_run!($bias $bound $default) };
    ($bias:tt [($kind:ident $operand:ident $end:expr, $($case:tt)*) $($rest:tt)*] $default:tt
        [$($bound:tt)*]) => {
        match $end {
            ref end => {
                // As a method call, it looks through any number of `Deref`s.
                let end = {
                    #[allow(unused_imports)]
                    use $crate::channel::crossbeam::{SelectReceiver as _, SelectSender as _};
                    end.$operand()
                };
                $crate::__crossbeam_bind!($bias [$($rest)*] $default
                    [$($bound)* ($kind end index $($case)*)])
            }
        }
    };
}

#[cfg(not(feature = "enabled"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __crossbeam_run {
    (($macro:ident $biased:tt)
        [$(($kind:ident $end:ident $index:ident ($($message:expr)?) $result:pat, $body:tt))*]
        ($(($($timeout:expr)?) $default:tt)?)) => {
        $crate::channel::crossbeam::internal::$macro! {
            $($kind($crate::channel::crossbeam::internal::real(&$end) $(, $message)?) -> $result => $body,)*
            $(default($($timeout)?) => $default,)?
        }
    };
}

#[cfg(feature = "enabled")]
#[doc(hidden)]
#[macro_export]
macro_rules! __crossbeam_run {
    (($macro:ident $biased:tt) [$((recv $end:ident $slot:ident () $result:pat, $body:tt))+]
        ($(($($timeout:expr)?) $default:tt)?)) => {{
        $(let mut $slot = ::core::option::Option::None;)+
        $crate::__crossbeam_run!(@receive $macro [$($end $slot)+] $(($($timeout)?))?);
        $(if let ::core::option::Option::Some(result) = $slot {
            let $result = $crate::channel::crossbeam::internal::take(&$end, result);
            $body
        } else)+ {
            $crate::__crossbeam_run!(@otherwise $($default)?)
        }
    }};
    (@otherwise) => { ::core::unreachable!("one of the cases has been selected") };
    (@otherwise $default:tt) => { $default };
    (@receive $macro:ident $ends:tt ()) => {
        $crate::__crossbeam_run!(@fill $macro $ends default => {})
    };
    (@receive $macro:ident $ends:tt) => { $crate::__crossbeam_run!(@wait $macro $ends $ends) };
    (@receive $macro:ident $ends:tt ($timeout:expr)) => {{
        let timeout = $timeout;
        $crate::__crossbeam_run!(@wait $macro $ends $ends default(timeout) => {})
    }};
    (@wait $macro:ident $ends:tt [$($end:ident $slot:ident)+] $($default:tt)*) => {
        $crate::__crossbeam_run!(@fill $macro $ends default => {
            $crate::channel::crossbeam::internal::starving(
                &[$($crate::channel::crossbeam::internal::End::of(&$end)),+],
                || $crate::__crossbeam_run!(@fill $macro $ends $($default)*),
            )
        })
    };
    (@fill $macro:ident [$($end:ident $slot:ident)+] $($default:tt)*) => {
        $crate::channel::crossbeam::internal::$macro! {
            $(recv($crate::channel::crossbeam::internal::real(&$end)) -> result => {
                $slot = ::core::option::Option::Some(result);
            })+
            $($default)*
        }
    };

    (($macro:ident $biased:tt)
        [$(($kind:ident $end:ident $index:ident ($($message:expr)?) $result:pat, $body:tt))*]
        ($(($($timeout:expr)?) $default:tt)?)) => {{
        #[allow(unused_mut)]
        let mut cases = $crate::channel::crossbeam::internal::Cases::<
            { <[&str]>::len(&[$(::core::stringify!($kind)),*]) },
        >::new($biased);
        $(let $index = cases.$kind(&$end);)*
        match $crate::__crossbeam_run!(@select cases $(($($timeout)?))?) {
            $(::core::option::Option::Some(operation) if operation.index() == $index => {
                let $result = operation.into_operation().$kind(&$end $(, $message)?);
                $body
            })*
            $(::core::option::Option::None => $default,)?
            #[allow(unreachable_patterns)]
            _ => ::core::unreachable!("one of the cases has been selected"),
        }
    }};
    (@select $cases:ident) => { $cases.select() };
    (@select $cases:ident ()) => { $cases.try_select() };
    (@select $cases:ident ($timeout:expr)) => { $cases.select_timeout($timeout) };
}
