package loop

import (
	"sync"
)

// Queue runs jobs one at a time, in order. Its zero value is ready.
type Queue struct {
	mu      sync.Mutex
	waiting []Job
	running bool
}

// Add runs a job after those before it.
func (q *Queue) Add(job Job) { q.put(job, false) }

// Replace drops the jobs that have not started, and adds this one.
func (q *Queue) Replace(job Job) { q.put(job, true) }

func (q *Queue) put(job Job, replace bool) {
	q.mu.Lock()
	defer q.mu.Unlock()

	if replace {
		q.waiting = nil
	}

	q.waiting = append(q.waiting, job)
	if q.running {
		return
	}

	q.running = true
	s := state
	s.start(func() {
		for job := q.next(); job != nil; job = q.next() {
			s.run(job)
		}
	})
}

func (q *Queue) next() (job Job) {
	q.mu.Lock()
	defer q.mu.Unlock()

	q.running = len(q.waiting) > 0
	if q.running {
		job = q.waiting[0]
		q.waiting = q.waiting[1:]
	}
	return job
}
