function fit = unfinished()
    % UNFINISHED  The run that was stopped last.
    %   FIT = emuq.unfinished is the work that was done before an error or Ctrl-C in the user's
    %   function stopped it, or [] if no run was stopped. It is an ordinary result whose ending is
    %   'running', and it can be saved. ABC's draws and counts are those of whole batches, and
    %   FIT.pending counts the further runs whose answers are kept. Likewise a study in waves shows
    %   whole waves, but keeps every run.
    %
    %   See also emuq.resume.
    fit = emuq.internal.stopped();
end
