function f = callable(name, f)
    % CALLABLE  An argument that must be a function handle.
    if ~isa(f, 'function_handle')
        error('emuq:type', '%s must be a function handle', name);
    end
end
