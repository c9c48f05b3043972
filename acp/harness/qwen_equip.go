package harness

var qwenAppends = &means{how: bySystemPrompt.how, taken: (*fitting).appendsAlready, apply: func(f *fitting) error {
	f.args = append(f.args, "--append-system-prompt="+f.Instructions)
	return nil
}}

var qwenOutfitter = outfitter{acp: qwenAppends, terminal: qwenAppends, homes: []string{"QWEN_HOME", "QWEN_RUNTIME_DIR"}}
