function fit = resumable(fit, id, job)
    % RESUMABLE  A result's fields, with what emuq.resume needs to carry on its block.
    fit.bytes = emuq.internal.saved(id);
    % The functions are kept apart, because Octave cannot put a handle in a MAT-file.
    fit.job = job;
    fit.job.functions = structfun(@(f) [], job.functions, 'UniformOutput', false);
end
