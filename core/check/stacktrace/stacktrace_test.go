package stacktrace

import "testing"

func TestATraceOfEachRuntimeIsFound(t *testing.T) {
	for _, text := range []string{
		"Traceback (most recent call last):\n  ...",
		`{"message":"KeyError\n  File \"/srv/app.py\", line 12, in quote\n"}`,
		"Error: no\n    at accept (file:///srv/agent.mjs:120:44)",
		"Error: no at Server.<anonymous> (/srv/my app/agent.js:1:2)",
		"Error: no\n    at /srv/agent.ts:3:9",
		"at process.processTicksAndRejections (node:internal/process/task_queues:105:5)",
		"java.lang.NullPointerException\n\tat com.shop.Quote.price(Quote.java:41)",
		`   at Shop.Quote.Price(Int32 n) in C:\src\Quote.cs:line 41`,
		"panic: no\n\ngoroutine 7 [running]:\nmain.price()",
		"/srv/app.rb:7:in 'price'",
		"#0 /srv/index.php(12): price()",
		"thread 'main' panicked at src/main.rs:2:5",
	} {
		if Find(text) == "" {
			t.Errorf("missed %q", text)
		}
	}
}

func TestOrdinaryErrorsAreNoTraces(t *testing.T) {
	for _, text := range []string{
		"",
		"The shop opens at 09:30:00",
		"Meet at Central (platform 4) at 10:15:00",
		"Invalid JSON at line 3, column 7",
		"Could not read the file report.py",
		"No answer at http://127.0.0.1:8080:1",
		"Must be at least 1 at /sections/0/pages",
	} {
		if found := Find(text); found != "" {
			t.Errorf("found %q in %q", found, text)
		}
	}
}
