function chosen = run_options(names, given)
    % RUN_OPTIONS  Reads these options, left to the core by default, and those that every run has.
    chosen = emuq.internal.named_options([names, {'seed'}], {});
    [chosen.vectorised, chosen.progress] = deal(false, true);
    chosen = emuq.internal.options(chosen, given);
end
