package loop

import "sync"

// Queue runs jobs one at a time, in order. Its zero value is ready to use.
type Queue struct {
	mu      sync.Mutex
	waiting []Job
	running bool
}

// Add runs a job after those already in the queue.
func (q *Queue) Add(job Job) {
	q.mu.Lock()
	defer q.mu.Unlock()

	q.enqueue(job)
}

// Replace drops the jobs that have not started, and adds this one. A job that has started runs to
// its end, and its result is still posted.
func (q *Queue) Replace(job Job) {
	q.mu.Lock()
	defer q.mu.Unlock()

	q.waiting = nil
	q.enqueue(job)
}

// enqueue adds a job, and starts the queue's goroutine if there is none. The caller holds q.mu.
func (q *Queue) enqueue(job Job) {
	q.waiting = append(q.waiting, job)
	if q.running {
		return
	}

	q.running = true
	s := current
	s.start(func() {
		for job := q.next(); job != nil; job = q.next() {
			s.run(job)
		}
	})
}

// next takes the first waiting job. If there is none, it marks the queue as stopped and returns nil.
func (q *Queue) next() Job {
	q.mu.Lock()
	defer q.mu.Unlock()

	if len(q.waiting) == 0 {
		q.running = false
		return nil
	}

	job := q.waiting[0]
	q.waiting = q.waiting[1:]
	return job
}
