package workbench

import (
	"a2adesk/core/check/load"
	"a2adesk/core/run/request"
)

// PrepareLoad returns a load that sends one request again and again. It validates, so it must not run on the UI thread.
func (r *Runner) PrepareLoad(agent Agent, req request.Request, plan load.Plan) (*load.Session, error) {
	plan, err := plan.Complete()
	if err != nil {
		return nil, err
	}

	prepared, err := r.prepare(agent, req)
	if err != nil {
		return nil, err
	}

	return load.NewSession(r.Runs, plan, load.Repeat(prepared)), nil
}
