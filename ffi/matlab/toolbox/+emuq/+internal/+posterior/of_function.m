function fit = of_function(method, name, given)
    % OF_FUNCTION  Runs a sampler, given the function called NAME, a prior and options.
    if numel(given) < 2
        error('emuq:value', '%s and prior must be given', name);
    end
    chosen = emuq.internal.options(emuq.internal.posterior.defaults(method), given(3:end));
    job = emuq.internal.new_job(given{2}, chosen);
    job.functions.(name) = emuq.internal.callable(name, given{1});
    job.gradient = false;
    if isfield(chosen, 'gradient') && ~isempty(chosen.gradient)
        if isa(chosen.gradient, 'function_handle')
            job.functions.gradient = chosen.gradient;
        elseif ~isequal(chosen.gradient, true) && ~isequal(chosen.gradient, false)
            error('emuq:type', 'gradient must be a function handle, true or false');
        end
        job.gradient = ~isequal(chosen.gradient, false);
    end
    fit = emuq.internal.posterior.start(method, job, chosen);
end
