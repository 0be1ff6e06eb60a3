// Generated from crates/flowgauge-status/src/model. Do not edit. To bring it up to date, run
// FLOWGAUGE_REGENERATE=1 cargo test -p flowgauge-server --test it page_types

/**
 * @typedef {object} RunStatus
 * @property {string} id
 * @property {string} name
 * @property {State} state
 * @property {number} elapsedSeconds
 * @property {number | null} windowSeconds
 * @property {number | null} intervalSeconds
 * @property {number | null} startedUnixSeconds
 * @property {Record<string, string>} labels
 * @property {string | null} error
 * @property {number | null} records
 * @property {number | null} recordsPerSecond
 * @property {Latency | null} latency
 * @property {number | null} hotThreshold
 * @property {number | null} skewRatio
 */

/**
 * @typedef {object} CpuStatus
 * @property {number | null} cores
 * @property {number | null} usedCores
 * @property {number | null} idleCores
 * @property {number | null} seconds
 */

/**
 * @typedef {object} MachineStatus
 * @property {string} name
 * @property {CpuStatus} cpu
 * @property {number[]} operators
 */

/**
 * @typedef {object} OperatorStatus
 * @property {string} id
 * @property {string} name
 * @property {string | null} displayName
 * @property {string} kind
 * @property {boolean | null} parallelizable
 * @property {boolean} filters
 * @property {boolean} waitsScale
 * @property {string | null} key
 * @property {string | null} advice
 * @property {string | null} scope
 * @property {boolean} scopeSelf
 * @property {Location | null} location
 * @property {State} state
 * @property {number} standsFor
 * @property {number} workers
 * @property {number} liveWorkers
 * @property {number | null} meanWorkers
 * @property {boolean} shortLived
 * @property {boolean} perItem
 * @property {number} helpers
 * @property {Slots | null} slots
 * @property {number | null} workersStartedPerSecond
 * @property {number | null} workerTrendPerSecond
 * @property {string | null} startedBy
 * @property {number} failures
 * @property {number | null} threadGroup
 * @property {number | null} threadLoad
 * @property {number | null} threadCpu
 * @property {number | null} threadInputWait
 * @property {number[]} threadIds
 * @property {number | null} pool
 * @property {number | null} poolThreads
 * @property {number | null} longStepShare
 * @property {number | null} recordsIn
 * @property {number | null} recordsOut
 * @property {number | null} bytesIn
 * @property {number | null} bytesOut
 * @property {number | null} recordsInPerSecond
 * @property {number | null} recordsOutPerSecond
 * @property {number | null} busy
 * @property {number | null} starved
 * @property {number | null} blocked
 * @property {number | null} awaiting
 * @property {number | null} runnable
 * @property {number | null} paused
 * @property {number | null} starvedOutside
 * @property {WaitShare[]} waitsFor
 * @property {NamedWait[]} namedWaits
 * @property {number | null} parked
 * @property {number | null} helped
 * @property {BusyParts | null} busyParts
 * @property {number | null} busiestWorker
 * @property {number | null} load
 * @property {number | null} loadWithAwaiting
 * @property {number[]} workerBusy
 * @property {number | null} busySeconds
 * @property {number | null} dataSeconds
 * @property {number | null} controlSeconds
 * @property {number | null} idleSeconds
 * @property {number | null} secondsPerRecord
 * @property {Latency | null} recordTime
 * @property {TimerBatches | null} timerBatches
 * @property {number | null} cpuSeconds
 * @property {number | null} cpuCores
 * @property {number | null} quietSeconds
 * @property {number | null} typicalPauseSeconds
 * @property {number | null} silentSeconds
 * @property {GaugeStatus[]} gauges
 * @property {PortStatus[]} inputs
 * @property {PortStatus[]} outputs
 * @property {LengthSummary | null} steps
 * @property {LengthSummary | null} blockedWaits
 * @property {LengthSummary | null} starvedWaits
 * @property {Heat} heat
 */

/**
 * @typedef {object} WaitShare
 * @property {string} operator
 * @property {number} share
 */

/**
 * @typedef {object} NamedWait
 * @property {string} name
 * @property {number} share
 */

/**
 * @typedef {object} Slots
 * @property {number} limit
 * @property {number} inUse
 * @property {number | null} utilization
 * @property {number | null} ready
 * @property {number} finished
 * @property {boolean} inOrder
 */

/**
 * @typedef {object} BusyParts
 * @property {number} computing
 * @property {number} coreWait
 * @property {number} sleeping
 * @property {number} disk
 * @property {number} network
 * @property {number} unknown
 */

/**
 * @typedef {object} Location
 * @property {string} file
 * @property {number | null} line
 * @property {number | null} column
 */

/**
 * @typedef {object} LineStatus
 * @property {string} file
 * @property {number | null} line
 * @property {number} operators
 * @property {number | null} busySeconds
 */

/**
 * @typedef {object} GaugeStatus
 * @property {string} name
 * @property {number | null} value
 * @property {number | null} peak
 */

/**
 * @typedef {object} PortStatus
 * @property {number} port
 * @property {number | null} records
 * @property {number | null} bytes
 */

/**
 * @typedef {object} LengthSummary
 * @property {number} count
 * @property {number} p50Seconds
 * @property {number} p90Seconds
 * @property {number} p99Seconds
 * @property {number} longestSeconds
 */

/**
 * @typedef {object} Heat
 * @property {number | null} runtime
 * @property {number | null} throughput
 * @property {number | null} imbalance
 */

/**
 * @typedef {object} ScopeStatus
 * @property {string} id
 * @property {string} name
 * @property {string | null} parent
 * @property {State} state
 * @property {number} operators
 * @property {number | null} selfSeconds
 * @property {number | null} inclusiveSeconds
 * @property {number | null} recordsIn
 * @property {number | null} recordsOut
 * @property {number | null} busiestWorker
 * @property {Heat} heat
 */

/**
 * @typedef {object} LinkStatus
 * @property {string} source
 * @property {string} target
 * @property {number} port
 * @property {boolean} wrapped
 * @property {boolean} inferred
 * @property {boolean} undirected
 * @property {number | null} blocked
 * @property {number | null} starved
 * @property {number | null} receiverStarved
 * @property {number | null} bothWaited
 * @property {boolean} overloaded
 * @property {number | null} pressure
 * @property {number | null} utilization
 * @property {number | null} peakUtilization
 * @property {number} channels
 * @property {number} channelsOverloaded
 * @property {string | null} unit
 * @property {boolean} unbounded
 * @property {boolean} hasDelay
 * @property {number | null} maximum
 * @property {number | null} inFlight
 * @property {number | null} queued
 * @property {number | null} available
 * @property {number | null} stashed
 * @property {number | null} discarded
 * @property {number | null} refused
 * @property {number | null} dropped
 * @property {number | null} messages
 * @property {number | null} records
 * @property {number | null} bytes
 * @property {number | null} messagesPerSecond
 * @property {number | null} recordsPerSecond
 * @property {number | null} bytesPerSecond
 * @property {number | null} refusedPerSecond
 * @property {number | null} droppedPerSecond
 * @property {number | null} backlogGrowthPerSecond
 * @property {number | null} backlogTrendPerSecond
 * @property {number | null} blockedWaitCount
 * @property {number | null} longestBlockedSeconds
 * @property {Latency | null} queueWait
 */

/**
 * @typedef {object} LinkRef
 * @property {string} source
 * @property {string} target
 * @property {number} port
 */

/**
 * @typedef {object} Latency
 * @property {number} count
 * @property {number | null} meanSeconds
 * @property {number | null} p50Seconds
 * @property {number | null} p90Seconds
 * @property {number | null} p99Seconds
 * @property {number | null} longestSeconds
 */

/**
 * @typedef {object} TimerBatches
 * @property {number} count
 * @property {number} share
 * @property {number} heldSeconds
 */

/**
 * @typedef {object} SlowestPath
 * @property {number} estimatedSeconds
 * @property {boolean} complete
 * @property {Leg[]} legs
 * @property {string} text
 */

/**
 * @typedef {object} Leg
 * @property {LegKind} kind
 * @property {string} operator
 * @property {LinkRef | null} link
 * @property {number} seconds
 */

/**
 * @typedef {object} WorkerStatus
 * @property {number} index
 * @property {State} state
 * @property {Activity | null} activity
 * @property {number | null} activitySeconds
 * @property {LinkRef | null} waitsOn
 * @property {number | null} busy
 * @property {number | null} starved
 * @property {number | null} blocked
 * @property {number | null} awaiting
 * @property {number | null} runnable
 * @property {number | null} paused
 * @property {number} busySeconds
 * @property {number | null} recordsIn
 * @property {number | null} recordsOut
 * @property {number | null} cpuSeconds
 * @property {number | null} silentSeconds
 * @property {GaugeStatus[]} gauges
 * @property {boolean} stale
 */

/**
 * @typedef {object} ChannelStatus
 * @property {number | null} sourceWorker
 * @property {number | null} targetWorker
 * @property {number | null} blocked
 * @property {number | null} starved
 * @property {boolean} overloaded
 * @property {number | null} utilization
 * @property {number | null} maximum
 * @property {number | null} inFlight
 * @property {number | null} queued
 * @property {number | null} stashed
 * @property {number | null} messages
 * @property {boolean} retired
 * @property {boolean} stale
 */

/**
 * @typedef {object} Verdict
 * @property {VerdictKind} kind
 * @property {string[]} operators
 * @property {LinkRef[]} links
 * @property {string} text
 * @property {Evidence[]} evidence
 * @property {Wait[]} cycle
 * @property {string[]} victims
 */

/**
 * @typedef {object} Evidence
 * @property {string} figure
 * @property {string | null} operator
 * @property {LinkRef | null} link
 * @property {number} value
 * @property {string} text
 */

/**
 * @typedef {object} Wait
 * @property {string} operator
 * @property {string} waitsFor
 * @property {boolean} blocked
 * @property {boolean} reply
 * @property {LinkRef} link
 */

/**
 * @typedef {object} Hint
 * @property {Rule} rule
 * @property {string} operator
 * @property {LinkRef | null} link
 * @property {string} text
 * @property {Record<string, number | string>} parameters
 * @property {number} gain
 */

/**
 * @typedef {object} Suggestion
 * @property {string} id
 * @property {SuggestionKind} kind
 * @property {string} operator
 * @property {number | null} workers
 * @property {number | null} slots
 * @property {Record<string, number>} togetherWith
 * @property {number | null} speedup
 * @property {number | null} speedupAtLeast
 * @property {LinkRef | null} link
 * @property {string} text
 */

/**
 * @typedef {object} Phase
 * @property {number} startSeconds
 * @property {number} endSeconds
 * @property {VerdictKind} kind
 * @property {string[]} operators
 * @property {LinkRef[]} links
 */

/** @typedef {"ready" | "running" | "paused" | "completed" | "failed" | "killed" | "interrupted" | "unknown"} State */

/** @typedef {"queue" | "operator" | "batch" | "blocked" | "other"} LegKind */

/** @typedef {"busy" | "starved" | "blocked" | "awaiting" | "runnable" | "paused"} Activity */

/** @typedef {"deadlock" | "stalled" | "link-bound" | "skew" | "bottleneck" | "input-bound" | "none"} VerdictKind */

/** @typedef {"AMPLIFICATION" | "BACKLOG_GROWING" | "BATCH_ON_TIMER" | "ENGINE_ADVICE" | "IDLE_HEAVY" | "JOIN_HIGH_FANIN_LOW_FANOUT" | "LINK_CREDIT_TOO_SMALL" | "LONG_POLL" | "LOW_PARALLELISM_HOT_OP" | "RUNTIME_OUTLIER" | "SCAN_FULL_TABLE_NO_FILTER" | "STANDING_QUEUE" | "STRAGGLERS" | "UPSTREAM_OVERPRODUCTION" | "WORKER_SKEW" | "OTHER"} Rule */

/** @typedef {"BUMP_WORKERS" | "RAISE_SLOTS" | "INSERT_FILTER" | "OTHER"} SuggestionKind */

/** @type {Record<string, string>} */
export const HINT_TITLES = {
  AMPLIFICATION: "Rows multiply",
  BACKLOG_GROWING: "A queue keeps growing",
  BATCH_ON_TIMER: "Batches wait for a timer",
  ENGINE_ADVICE: "The engine's advice",
  IDLE_HEAVY: "Mostly waiting",
  JOIN_HIGH_FANIN_LOW_FANOUT: "A join keeps little",
  LINK_CREDIT_TOO_SMALL: "A buffer is too small",
  LONG_POLL: "Long polls",
  LOW_PARALLELISM_HOT_OP: "Too few workers",
  RUNTIME_OUTLIER: "Far more work than others",
  SCAN_FULL_TABLE_NO_FILTER: "A scan without a filter",
  STANDING_QUEUE: "A queue only adds delay",
  STRAGGLERS: "Stragglers",
  UPSTREAM_OVERPRODUCTION: "Rows are dropped late",
  WORKER_SKEW: "Uneven load",
};
