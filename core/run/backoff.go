package run

import "time"

// Polling.
const (
	firstPollInterval = 200 * time.Millisecond
	// youngTaskPollLimit is the longest interval until the task's age allows more, up to maxPollInterval.
	youngTaskPollLimit = 5 * time.Second
	maxPollInterval    = 5 * time.Minute
	// minTeamPollInterval is the shortest interval for a team's step.
	minTeamPollInterval = 50 * time.Millisecond
	// minWebhookPollInterval is how long a webhook may be silent before the task is polled anyway.
	minWebhookPollInterval = 10 * time.Second
)

// Subscribing.
const (
	// resubscribeDelay follows a stream that broke while it was working well.
	resubscribeDelay = 50 * time.Millisecond
	// emptySubscriptionDelay is added to the wait for each subscription that has ended without news.
	emptySubscriptionDelay = 200 * time.Millisecond
	// maxEmptySubscriptions is how many subscriptions may end without news before we poll instead.
	maxEmptySubscriptions = 3
	// silentSubscriptionDelay is how long a subscription may be silent before the task is also polled.
	silentSubscriptionDelay = 2 * time.Second
)

// Retrying reads.
const (
	firstRetryDelay   = 200 * time.Millisecond
	maxRetryDoublings = 8
	// minRetries is how many times a failing read is retried, however young the turn is.
	minRetries = 5
	// maxOutage is the longest that a failing read is retried for.
	maxOutage = time.Hour
)

// nextPollDelay returns the wait before the next poll. The older the task is, the less often it is polled.
func (f *follower) nextPollDelay(task taskProgress) time.Duration {
	setup := &f.run.Setup
	if setup.PollInterval != 0 {
		return setup.PollInterval
	}

	clock := f.run.clock()
	intervalForAge := min(clock.Since(f.run.Started)/50, maxPollInterval)
	if f.hasWebhook && !task.stillAsks {
		return max(minWebhookPollInterval, 5*intervalForAge)
	}

	limit := max(youngTaskPollLimit, intervalForAge)
	delay := f.pollInterval
	f.pollInterval = min(f.pollInterval*3/2, limit)

	if setup.Team != (TeamLink{}) {
		// Other steps wait on this one, so notice its end within a twelfth of the time that it took.
		delay = max(clock.Since(f.turnStarted)/12, minTeamPollInterval)
		return min(delay, limit)
	}

	return delay
}

func (f *follower) subscribeDelay() time.Duration {
	emptySubscriptions := maxEmptySubscriptions - f.subscriptionsLeft
	return emptySubscriptionDelay * time.Duration(emptySubscriptions)
}

// mayRetry allows an outage to last a tenth as long as the turn had before it, since a task may run for days.
func (f *follower) mayRetry() bool {
	if f.failedReads <= minRetries {
		return true
	}

	allowedOutage := min(f.failingSince.Sub(f.turnStarted)/10, maxOutage)
	return f.run.clock().Since(f.failingSince) < allowedOutage
}

func (f *follower) retryDelay() time.Duration {
	doublings := min(f.failedReads-1, maxRetryDoublings)
	return firstRetryDelay << doublings
}
